package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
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

/** The limits on a recursion that invents values. One that only copies values ends by itself. */
record Runaway(Recursion recursion) {
  static final long MOST_ROUNDS = 10_000;
  static final long MOST_ROWS = 20_000_000;
  static final long LONGEST_TEXT = 100_000;
  static final long MOST_TEXT = 2_000_000_000;

  /** Text is counted in whole pieces of this length, as rows of a table. */
  private static final long PIECE = 100;

  /** The rounds after which a cycle is looked for. Each search may cost as much as those rounds. */
  private static final List<Long> SEARCHES = List.of(32L, 256L, 2048L);

  private static final String PAST = "its recursion goes past the limit of ";
  private static final String ROUNDS_OR_ROWS =
      String.format(Locale.ROOT, "%,d rounds or %,d rows", MOST_ROUNDS, MOST_ROWS);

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
    steps.add(refusePast(MOST_ROWS, target, MOST_ROWS, "derivations in one round"));
    return steps;
  }

  /** Ends a round. Now and then it asks whether the rows reached so far prove that none is last. */
  List<Step> refuseEndlessCycles(java.util.function.Function<String, Table> reached) {
    List<Step> search =
        isPossible()
            ? new EndlessCycles(recursion).search(reached, fail("a cycle of its rows never ends"))
            : List.of();
    if (search.isEmpty()) {
      return List.of();
    }
    Table rounds = new Table(recursion.members().get(0).name(), "rounds");
    List<Step> steps = new ArrayList<>();
    steps.add(new Step.Append(rounds, flags(List.of(Term.of(List.of(), List.of(), FLAG)))));
    for (long round : SEARCHES) {
      Step unlessPast = new Step.Choose(rounds, round, search, List.of());
      steps.add(new Step.Choose(rounds, round - 1, List.of(), List.of(unlessPast)));
    }
    return steps;
  }

  /** Measures a round's texts before any is stored, since few rows can hold a great deal. */
  private List<Step> refuseTooMuchText(Node member, List<Term> terms) {
    List<Term> pieces = new ArrayList<>();
    List<Term> tooLong = new ArrayList<>();
    for (int column = 0; column < member.types().size(); column++) {
      for (Term term : isInventedText(member, column) ? terms : List.<Term>of()) {
        Expr length = Functions.call("length", term.head().get(column).attempted());
        Term flagged = term.withHead(FLAG);
        Expr commas =
            Functions.call(
                "repeat",
                Expr.of(","),
                Functions.call("-", Functions.call("/", length, Expr.of(PIECE)), Expr.of(1)));
        pieces.add(
            flagged
                .where(Expr.test(Function.GREATER_OR_EQUAL, length, Expr.of(PIECE)))
                .joining(new Atom.Split(commas.attempted(), Expr.of(","))));
        tooLong.add(flagged.where(Expr.test(Function.GREATER, length, Expr.of(LONGEST_TEXT))));
      }
    }
    if (pieces.isEmpty()) {
      return List.of();
    }
    Table inRound = new Table(member.name(), "pieces");
    Table inAll = new Table(recursion.members().get(0).name(), "text");
    Table found = new Table(member.name(), "long");
    List<Step> ofLongTexts =
        List.of(
            new Step.Append(inAll, Query.rowsOf(inRound, List.of(Type.BOOL))),
            refusePast(MOST_TEXT / PIECE, inAll, MOST_TEXT, "characters in all"),
            new Step.Compute(found, new Query.Limited(flags(tooLong), 1)),
            refusePast(0, found, LONGEST_TEXT, "characters in one value"));
    return List.of(
        new Step.Compute(inRound, new Query.Limited(flags(pieces), MOST_TEXT / PIECE + 1)),
        new Step.Choose(inRound, 0, List.of(), ofLongTexts));
  }

  private boolean isInventedText(Node member, int column) {
    return member.types().get(column).equals(Type.TEXT) && recursion.invents(member, column);
  }

  private static Query flags(List<Term> terms) {
    return Query.copies(List.of(Type.BOOL), terms);
  }

  private Step refusePast(long rows, Table table, long limit, String unit) {
    return new Step.Choose(
        table, rows, List.of(), fail(PAST + String.format(Locale.ROOT, "%,d %s", limit, unit)));
  }

  private List<Step> fail(String cause) {
    List<Origin> origins =
        recursion.inventingTerms().stream().map(Term::origin).distinct().toList();
    Origin first = origins.get(0);
    String rule = first.rule().isEmpty() ? "this rule" : "rule `" + first.rule() + "`";
    Problem problem =
        Problem.of(Problem.Category.LIMIT, rule + " keeps inventing values: " + cause)
            .at(first.place())
            .withHelp("add a condition that bounds the computed value, such as `N < 100`");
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
