package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.DerivedAggregates;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the aggregates in one rule's head, and gives each a variable to stand for it. */
final class HeadAggregates {
  private static final Set<String> NAMES = Set.of("count", "sum", "avg", "min", "max");

  final List<Rule.Aggregation> found = new ArrayList<>();
  private final RuleScope scope;
  private final ExpressionChecker expressions;
  private final List<Problem> problems;

  HeadAggregates(RuleScope scope, ExpressionChecker expressions, List<Problem> problems) {
    this.scope = scope;
    this.expressions = expressions;
    this.problems = problems;
  }

  static boolean isAggregate(Expression argument) {
    return argument instanceof Expression.Call call && NAMES.contains(call.name().key());
  }

  /** Its value in terms of the variables for results, or null after a mistake. */
  @Nullable Expr check(Expression.Call call, Statement.Clause clause) {
    String name = call.name().key();
    // Only lowering knows whether a rule is recursive, and so may have alternatives.
    boolean mayRecur = name.equals("min") || name.equals("max");
    if (clause.heads().size() > 1
        || !clause.existentials().isEmpty()
        || (scope.hasAlternatives && !mayRecur)) {
      problems.add(Rule.Aggregation.notAlone(name, call.place()));
      return null;
    }
    int count = call.arguments().size();
    if (count > 1
        || (count == 0 && !name.equals("count"))
        || call.arguments().stream().anyMatch(each -> each.column() != null)) {
      problems.add(
          Problem.of(
                  Problem.Category.SYNTAX,
                  "`" + name + "` takes one value, as in `" + name + "(X)`")
              .at(call.place()));
      return null;
    }
    Expr value = count == 0 ? Expr.of(true) : expressions.check(call.arguments().get(0).value());
    if (value == null) {
      return null;
    }
    try {
      return DerivedAggregates.of(
          AggregateFunction.named(name).orElseThrow(), List.of(value), false, this::add);
    } catch (MismatchException mismatch) {
      problems.add(mismatch.problem().at(call.place()));
    } catch (ConsortException mismatch) {
      problems.add(
          Problem.of(Problem.Category.TYPE, "there is no `" + name + "` of " + value.type())
              .at(call.place()));
    }
    return null;
  }

  private Expr add(AggregateFunction function, List<Expr> values) {
    Expr.Field result =
        scope.fresh(AggregateCall.of(function, List.of(0), List.of(values.get(0).type())).type());
    found.add(new Rule.Aggregation(result, function, values.get(0)));
    return result;
  }
}
