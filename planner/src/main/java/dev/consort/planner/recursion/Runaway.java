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
  private static final String ROUNDS_OR_ROWS =
      String.format(Locale.ROOT, "%,d rounds or %,d rows", MOST_ROUNDS, MOST_ROWS);

  boolean isPossible() {
    return !recursion.inventingTerms().isEmpty();
  }

  Step.Bound bound() {
    return new Step.Bound(MOST_ROUNDS, MOST_ROWS, fail(ROUNDS_OR_ROWS));
  }

  /** Stores one round's derivations, since a single round can be too large to finish. */
  List<Step> computeWithinLimits(Table target, Node member, List<Term> rankedTerms) {
    List<Step> steps = new ArrayList<>();
    steps.add(
        new Step.Compute(
            target, new Query.Limited(Query.tallied(member.types(), rankedTerms), MOST_ROWS + 1)));
    steps.add(
        new Step.Choose(
            target,
            MOST_ROWS,
            List.of(),
            fail(String.format(Locale.ROOT, "%,d derivations in one round", MOST_ROWS))));
    steps.addAll(refuseEndlessCounting(target, member));
    List<Term> longTexts =
        Expr.fields(0, member.types()).stream()
            .filter(field -> isInventedText(member, (Expr.Field) field))
            .map(
                field ->
                    Term.of(
                        List.of(Atom.scan(target)),
                        List.of(isTooLong(field)),
                        List.of(Expr.of(true))))
            .toList();
    if (!longTexts.isEmpty()) {
      Table found = new Table(member.name(), "long");
      steps.add(new Step.Compute(found, Query.net(List.of(Type.BOOL), longTexts)));
      steps.add(
          new Step.Choose(
              found,
              0,
              List.of(),
              fail(String.format(Locale.ROOT, "%,d characters in one value", LONGEST_TEXT))));
    }
    return steps;
  }

  /** Once {@code n(X + 1) :- n(X)} has a number it cannot stop, so waiting would tell nothing. */
  private List<Step> refuseEndlessCounting(Table derived, Node member) {
    List<Step> steps = new ArrayList<>();
    for (Term term : recursion.recursiveTerms(member)) {
      if (term.atoms().size() > 1
          || !term.conditions().isEmpty()
          || !recursion.memberAt(term, 0).name().equals(member.name())) {
        continue;
      }
      for (Expr field : Expr.fields(0, member.types())) {
        if (counts(term.head().get(((Expr.Field) field).column()), field)) {
          Table found = new Table(member.name(), "counting");
          Term numbers =
              Term.of(
                  List.of(Atom.scan(derived)),
                  List.of(Expr.test(Function.IS_NOT_NULL, field)),
                  List.of(Expr.of(true)));
          steps.add(new Step.Compute(found, Query.net(List.of(Type.BOOL), List.of(numbers))));
          steps.add(new Step.Choose(found, 0, List.of(), fail(ROUNDS_OR_ROWS)));
        }
      }
    }
    return steps;
  }

  /** Whether a value is the field plus or minus a whole number other than zero. */
  private static boolean counts(Expr value, Expr field) {
    if (!(value instanceof Expr.Call call)
        || (call.function() != Function.ADD && call.function() != Function.SUBTRACT)) {
      return false;
    }
    int place = call.arguments().indexOf(field);
    return field.type().equals(Type.INT)
        && (place == 0 || (place == 1 && call.function() == Function.ADD))
        && call.arguments().get(1 - place) instanceof Expr.Literal literal
        && literal.value() instanceof Long step
        && step != 0;
  }

  private boolean isInventedText(Node member, Expr.Field field) {
    return field.type().equals(Type.TEXT)
        && member.input().stream()
            .anyMatch(term -> recursion.invents(term.head().get(field.column()), term));
  }

  private static Expr isTooLong(Expr text) {
    return Expr.test(
        Function.GREATER,
        new Expr.Call(Function.LENGTH, List.of(text), Type.INT),
        Expr.of(LONGEST_TEXT));
  }

  private List<Step> fail(String limit) {
    List<Origin> origins =
        recursion.inventingTerms().stream().map(Term::origin).distinct().toList();
    Origin first = origins.get(0);
    String rule = first.rule().isEmpty() ? "this rule" : "rule `" + first.rule() + "`";
    Problem problem =
        Problem.of(
                Problem.Category.LIMIT,
                rule + " keeps inventing values: its recursion goes past the limit of " + limit)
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
