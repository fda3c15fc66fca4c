package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that have lost every witness, in waves, and then removes them.
 *
 * <ol>
 *   <li>A row is a suspect if it lost a derivation that could have been its witness.
 *   <li>A suspect with no witness among the living dies.
 *   <li>Derivations that used it are lost in turn, so a suspect that passed may be asked again.
 * </ol>
 *
 * A dead row may still have a derivation from rows of higher rank. {@link #revivals} finds those.
 *
 * @param dead the name of each member's scratch table of the rows that die
 */
record Retraction(Recursion recursion, String dead) {
  static final String DEAD = "dead";
  private static final String DYING = "dying";

  /** Starts from each member's lost derivations. */
  List<Step> steps(
      java.util.function.Function<Node, List<Term>> lost, Step.@Nullable Bound patience) {
    List<Step> steps = new ArrayList<>();
    List<Step> wave = new ArrayList<>();
    for (Node member : recursion.members()) {
      steps.addAll(turn(member, lost.apply(member)));
      wave.addAll(turn(member, List.of()));
    }
    steps.add(new Step.Loop(recursion.tables(DYING), wave, patience));
    for (Node member : recursion.members()) {
      steps.add(
          new Step.Remove(
              Table.rows(member.name()),
              new Table(member.name(), dead),
              recursion.matching(member).between(0, 1)));
    }
    return steps;
  }

  /** The ranked derivations of dead rows from what is stored, once the dead have been removed. */
  List<Term> revivals(Node member) {
    return unfailing(member).stream()
        .map(
            term ->
                deriving(member, term, new Table(member.name(), dead)).giving(recursion.rank(term)))
        .toList();
  }

  /** The same, but a member with best rows is offered all that is left for a dead row's key. */
  List<Term> successors(Node member) {
    Table gone = new Table(member.name(), dead);
    return BestRows.of((Node.Distinct) member, recursion)
        .map(
            best ->
                recursion.ranked(member.input()).stream()
                    .map(term -> best.forKeysOf(term, gone))
                    .toList())
        .orElseGet(() -> revivals(member));
  }

  private List<Step> turn(Node member, List<Term> lostOutside) {
    Table suspects = new Table(member.name(), "suspects");
    Table dying = new Table(member.name(), DYING);
    List<Term> lost = new ArrayList<>(lostOutside);
    lost.addAll(recursion.using(unfailing(member), DYING));
    return List.of(
        new Step.Compute(suspects, suspects(member, lost)),
        new Step.Compute(dying, withoutWitness(member, suspects)),
        new Step.Append(
            new Table(member.name(), dead), Query.talliedRowsOf(dying, member.types())));
  }

  private Query suspects(Node member, List<Term> lost) {
    Matching matching = recursion.matching(member);
    Table heads = new Table(member.name(), "heads");
    Term outranking =
        matching
            .within(matching.rowsOf(Table.rows(member.name())), heads)
            .where(Expr.test(Function.GREATER_OR_EQUAL, Expr.Field.tally(0), Expr.Field.tally(1)));
    Term alive =
        matching.outside(outranking, new Table(member.name(), dead)).giving(Expr.Field.tally(0));
    return new Query.With(
        heads,
        Query.ranked(member.types(), recursion.ranked(lost)),
        Query.tallied(member.types(), List.of(alive)));
  }

  private Query withoutWitness(Node member, Table suspects) {
    Matching matching = recursion.matching(member);
    Table witnessed = new Table(member.name(), "witnessed");
    List<Term> witnesses =
        unfailing(member).stream().map(term -> witness(member, term, suspects)).toList();
    Term lacking =
        matching.outside(matching.rowsOf(suspects), witnessed).giving(Expr.Field.tally(0));
    return new Query.With(
        witnessed,
        Query.net(member.types(), witnesses),
        Query.tallied(member.types(), List.of(lacking)));
  }

  private Term witness(Node member, Term term, Table suspects) {
    Expr suspectRank = Expr.Field.tally(term.atoms().size());
    Term witness = deriving(member, term, suspects);
    for (int atom : recursion.inside(term)) {
      Node used = recursion.memberAt(term, atom);
      List<Expr> isDead = recursion.matching(used).between(atom, witness.atoms().size());
      witness =
          witness
              .where(Expr.test(Function.LESS, Expr.Field.tally(atom), suspectRank))
              .joining(Atom.absent(new Table(used.name(), dead), isDead));
    }
    return witness;
  }

  /** The term's derivations of the rows in {@code wanted}. */
  private Term deriving(Node member, Term term, Table wanted) {
    return recursion
        .matching(member)
        .within(term, wanted)
        .withHead(Expr.fields(term.atoms().size(), member.types()));
  }

  /** Rows about to die meet rows just inserted here. What really fails does so during growth. */
  private static List<Term> unfailing(Node member) {
    return member.input().stream().map(DeferFailures::ignored).toList();
  }
}
