package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Proves that a recursion cannot end, which is quicker than waiting for its limit.
 *
 * <pre>
 * hops(Y, N + 1) :- hops(X, N), edge(X, Y).
 * </pre>
 *
 * Whether this rule fires does not depend on {@code N}, only on the rest of the row: its place. So
 * if the places that have been reached hold a cycle, on which {@code N} moves one way at each step,
 * it moves for ever. Places that no such step leads to are peeled off until none or a cycle is
 * left.
 */
final class EndlessCycles {
  private static final String PLACES = "places";
  private static final String PEELED = "peeled";

  private final Recursion recursion;

  /** By member, the column that drifts. */
  private final Map<String, Integer> drifting = new HashMap<>();

  EndlessCycles(Recursion recursion) {
    this.recursion = recursion;
    for (Node member : recursion.members()) {
      columns(member)
          .filter(
              column ->
                  recursion.recursiveTerms(member).stream().anyMatch(term -> drifts(term, column)))
          .findFirst()
          .ifPresent(column -> drifting.put(member.name(), column));
    }
  }

  /**
   * Steps that run {@code refusal} if there is such a cycle, or none if the rules cannot make one.
   *
   * @param reached by member, a table of some of its rows
   */
  List<Step> search(java.util.function.Function<String, Table> reached, List<Step> refusal) {
    List<Node.Distinct> members =
        recursion.members().stream().filter(member -> !moves(member, true).isEmpty()).toList();
    List<Step> steps = new ArrayList<>();
    for (boolean up : members.isEmpty() ? List.<Boolean>of() : List.of(true, false)) {
      List<Step> peeling = new ArrayList<>();
      for (Node member : members) {
        steps.add(new Step.Compute(places(member), placesIn(reached.apply(member.name()), member)));
        peeling.addAll(peel(member, up));
      }
      steps.addAll(peeling);
      steps.add(new Step.Loop(recursion.tables(PEELED), peeling, null));
      members.forEach(member -> steps.add(new Step.Choose(places(member), 0, List.of(), refusal)));
    }
    return steps;
  }

  private Query placesIn(Table rows, Node member) {
    List<Expr> row = Expr.fields(0, member.types());
    Term moving =
        Term.of(
            List.of(Atom.scan(rows)), Drift.canMove(row.get(drifting(member))), place(row, member));
    return Query.net(member.types(), List.of(moving));
  }

  private List<Step> peel(Node member, boolean up) {
    List<Boolean> nullable = new ArrayList<>(recursion.matching(member).nullable());
    columns(member)
        .filter(column -> recursion.invents(member, column))
        .forEach(column -> nullable.set(column, true));
    var matching = new Matching(member.types(), nullable);
    Table next = new Table(member.name(), "next");
    Table peeled = new Table(member.name(), PEELED);
    Term unreached = matching.outside(matching.rowsOf(places(member)), next);
    return List.of(
        new Step.Compute(
            peeled,
            new Query.With(
                next,
                Query.net(member.types(), moves(member, up)),
                Query.copies(member.types(), List.of(unreached)))),
        new Step.Remove(places(member), peeled, matching.between(0, 1)));
  }

  /** The places that one step up, or down, leads to from those that are left. */
  private List<Term> moves(Node member, boolean up) {
    List<Term> moves = new ArrayList<>();
    for (Term term :
        drifting.containsKey(member.name()) ? recursion.recursiveTerms(member) : List.<Term>of()) {
      List<Expr> conditions = term.conditions().stream().filter(EndlessCycles::decides).toList();
      Term move = term.withConditions(conditions).withHead(place(term.head(), member));
      Expr value = term.head().get(drifting(member));
      int atom = recursion.inside(term).get(0);
      Node from = recursion.memberAt(term, atom);
      if (recursion.inside(term).size() == 1
          && drifting.containsKey(from.name())
          && move.expressions().allMatch(part -> isFixed(part, term))
          && Drift.moves(
              value,
              Expr.fields(atom, from.types()).get(drifting(from)),
              part -> isFixed(part, term))) {
        // The origin is made up, so it must raise no error.
        moves.add(
            DeferFailures.ignored(
                move.withAtom(atom, Atom.scan(places(from))).where(Drift.hasMoved(value, up))));
      }
    }
    return moves;
  }

  /** A row without its computed values. The one that drifts is at its origin. */
  private List<Expr> place(List<Expr> row, Node member) {
    List<Expr> place = new ArrayList<>(row);
    columns(member)
        .filter(column -> recursion.invents(member, column))
        .forEach(column -> place.set(column, Expr.nullOf(member.types().get(column))));
    Type type = member.types().get(drifting(member));
    place.set(drifting(member), Drift.origin(type));
    return place;
  }

  private boolean drifts(Term term, int column) {
    int atom = recursion.inside(term).get(0);
    Expr value = term.head().get(column);
    return value
        .fields()
        .filter(field -> field.atom() == atom)
        .anyMatch(start -> Drift.moves(value, start, part -> isFixed(part, term)));
  }

  /** Whether an expression reads no computed value of a member. */
  private boolean isFixed(Expr expression, Term term) {
    return expression
        .fields()
        .filter(field -> recursion.inside(term).contains(field.atom()))
        .noneMatch(
            field -> recursion.invents(recursion.memberAt(term, field.atom()), field.column()));
  }

  /** The other kind of condition is there only to fail, and so cannot end a recursion well. */
  private static boolean decides(Expr condition) {
    return !(condition instanceof Expr.Call call && call.function() == Function.EVALUATES);
  }

  private int drifting(Node member) {
    return Objects.requireNonNull(drifting.get(member.name()));
  }

  private static Stream<Integer> columns(Node member) {
    return IntStream.range(0, member.types().size()).boxed();
  }

  private static Table places(Node member) {
    return new Table(member.name(), PLACES);
  }
}
