package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/** The limits on a recursion that invents values. One that only copies values ends by itself. */
record Runaway(Recursion recursion) {
  static final long MOST_ROUNDS = 10_000;
  static final long MOST_ROWS = 20_000_000;
  static final long LONGEST_TEXT = 100_000;
  static final long MOST_TEXT = 2_000_000_000;

  /** Shorter texts are not counted, which spares most rounds the counting. */
  private static final long LONG_TEXT = MOST_TEXT / MOST_ROWS;

  /** The rounds after which a cycle is looked for. Each search may cost as much as those rounds. */
  private static final List<Long> SEARCHES = List.of(32L, 256L, 2048L);

  private static final String PAST = "its recursion goes past the limit of ";
  private static final String ROUNDS_OR_ROWS =
      String.format(Locale.ROOT, "%,d rounds or %,d rows", MOST_ROUNDS, MOST_ROWS);

  private static final List<Type> FLAGS = List.of(Type.BOOL);
  private static final List<Expr> FLAG = List.of(Expr.of(true));

  boolean isPossible() {
    return !recursion.inventingTerms().isEmpty();
  }

  Step.Bound bound() {
    return new Step.Bound(MOST_ROUNDS, MOST_ROWS, fail(PAST + ROUNDS_OR_ROWS));
  }

  /** Stores one round's derivations, since a single round can be too large to finish. */
  List<Step> computeWithinLimits(Table target, Node member, List<Term> rankedTerms) {
    List<Step> steps = new ArrayList<>(refuseTooMuchText(member, rankedTerms));
    steps.add(
        new Step.Compute(
            target, new Query.Limited(Query.tallied(member.types(), rankedTerms), MOST_ROWS + 1)));
    steps.add(
        new Step.Choose(
            target, MOST_ROWS, List.of(), pastLimit(MOST_ROWS, "derivations in one round")));
    return steps;
  }

  /** Ends a round. Now and then it asks whether the rows reached so far prove that none is last. */
  List<Step> refuseEndlessCycles(java.util.function.Function<String, Table> reached) {
    List<Step> search =
        isPossible()
            ? new EndlessCycles(recursion).search(reached, fail("a cycle of its rows never ends"))
            : List.of();
    return search.isEmpty() ? List.of() : nowAndThen(round -> search);
  }

  /**
   * The same under {@code min} and {@code max}. Each round lengthens a chain of improvements. Once
   * that has more links than there are rows, some row has improved on itself, and will again.
   */
  List<Step> refuseEndlessImprovement(java.util.function.Function<String, Table> store) {
    List<Term> others =
        recursion.members().stream()
            .filter(member -> !member.keepsBest())
            .flatMap(member -> member.input().stream())
            .toList();
    boolean othersChain =
        others.stream()
            .anyMatch(
                term ->
                    recursion.inside(term).stream()
                        .anyMatch(atom -> !recursion.memberAt(term, atom).keepsBest()));
    if (!isPossible() || othersChain) {
      return List.of();
    }
    List<Term> rows =
        recursion.members().stream()
            .filter(Node::keepsBest)
            .map(member -> Term.of(List.of(Atom.scan(store.apply(member.name()))), List.of(), FLAG))
            .toList();
    Table counted = new Table(recursion.members().get(0).name(), "counted");
    long roundsPerLink = others.isEmpty() ? 1 : 2;
    List<Step> refusal = fail("a cycle of its rows improves a value each time round");
    return nowAndThen(
        round ->
            List.of(
                new Step.Compute(counted, new Query.Limited(Query.copies(FLAGS, rows), round)),
                new Step.Choose(counted, round / roundsPerLink - 2, refusal, List.of())));
  }

  private List<Step> nowAndThen(LongFunction<List<Step>> search) {
    Table rounds = new Table(recursion.members().get(0).name(), "rounds");
    List<Step> steps = new ArrayList<>();
    steps.add(
        new Step.Append(rounds, Query.copies(FLAGS, List.of(Term.of(List.of(), List.of(), FLAG)))));
    for (long round : SEARCHES) {
      Step unlessPast = new Step.Choose(rounds, round, search.apply(round), List.of());
      steps.add(new Step.Choose(rounds, round - 1, List.of(), List.of(unlessPast)));
    }
    return steps;
  }

  /** Measures a round's texts before any is stored, since few rows can hold a great deal. */
  private List<Step> refuseTooMuchText(Node member, List<Term> terms) {
    List<Term> measured = new ArrayList<>();
    for (int column = 0; column < member.types().size(); column++) {
      for (Term term : isInventedText(member, column) ? terms : List.<Term>of()) {
        Expr length = lengthOf(term.head().get(column)).attempted();
        Expr isLong = Expr.test(Function.GREATER_OR_EQUAL, length, Expr.of(LONG_TEXT));
        measured.add(term.withHead(FLAG).where(isLong).giving(length));
      }
    }
    if (measured.isEmpty()) {
      return List.of();
    }
    Table lengths = new Table(member.name(), "lengths");
    Table total = new Table(recursion.members().get(0).name(), "text");
    List<Term> sum =
        List.of(
            Term.copying(Atom.weighted(total), FLAGS), Term.copying(Atom.weighted(lengths), FLAGS));
    List<Step> ofLongTexts = new ArrayList<>();
    ofLongTexts.addAll(refuseTallyPast(LONGEST_TEXT, lengths, "characters in one value"));
    ofLongTexts.add(new Step.Compute(total, Query.net(FLAGS, sum)));
    ofLongTexts.addAll(refuseTallyPast(MOST_TEXT, total, "characters in all"));
    return List.of(
        new Step.Compute(lengths, new Query.Limited(Query.tallied(FLAGS, measured), MOST_ROWS + 1)),
        new Step.Choose(lengths, 0, List.of(), ofLongTexts));
  }

  private List<Step> refuseTallyPast(long limit, Table table, String unit) {
    Table found = new Table(table.node(), "long");
    Term past =
        Term.copying(Atom.scan(table), FLAGS)
            .where(Expr.test(Function.GREATER, Expr.Field.tally(0), Expr.of(limit)));
    return List.of(
        new Step.Compute(found, Query.net(FLAGS, List.of(past))),
        new Step.Choose(found, 0, List.of(), pastLimit(limit, unit)));
  }

  /** Adding the parts' lengths builds no text. */
  private static Expr lengthOf(Expr text) {
    return text instanceof Expr.Call call && call.function() == Function.CONCAT
        ? call.arguments().stream()
            .map(Runaway::lengthOf)
            .reduce((a, b) -> Functions.call("+", a, b))
            .orElseThrow()
        : Functions.call("length", text);
  }

  private boolean isInventedText(Node member, int column) {
    return member.types().get(column).equals(Type.TEXT) && recursion.invents(member, column);
  }

  private List<Step> pastLimit(long limit, String unit) {
    return fail(PAST + String.format(Locale.ROOT, "%,d %s", limit, unit));
  }

  private List<Step> fail(String cause) {
    List<Origin> origins =
        recursion.inventingTerms().stream().map(Term::origin).distinct().toList();
    Origin first = origins.get(0);
    NodeRole.Kind kind = recursion.members().get(0).role().kind();
    boolean inSql = kind == NodeRole.Kind.STEP || kind == NodeRole.RESULT.kind();
    String unnamed = inSql ? "this recursive query" : "this rule";
    String rule = first.rule().isEmpty() ? unnamed : "rule `" + first.rule() + "`";
    Problem problem =
        Problem.of(Problem.Category.LIMIT, rule + " keeps inventing values: " + cause)
            .at(first.place())
            .withHelp(
                recursion.keepsBest()
                    ? "look for a cycle whose sum is negative under `min`, or positive under `max`"
                    : "add a condition that bounds the computed value, such as `N < 100`");
    for (Origin other : origins.subList(1, origins.size())) {
      problem =
          problem.withNote(
              (other.rule().isEmpty() ? "this rule" : "rule `" + other.rule() + "`")
                  + " also invents values",
              other.place());
    }
    return List.of(new Step.Fail(problem));
  }
}
