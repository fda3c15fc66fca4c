package dev.consort.broker.plan;

import dev.consort.broker.syntax.QueryExpr;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import java.util.List;

/** Plans comparisons and function calls, and finds in them what the index can answer. */
record CallPlanner(boolean usesIndex) {
  Planned compare(QueryExpr.Compare compare, Planned left, Planned right) {
    Comparison comparison = compare.comparison();
    boolean general = compare.general();
    Needs needs = left.ifAny().and(right.ifAny());
    if (usesIndex && left.operand() != null) {
      needs = needs.and(left.operand().compared(comparison, general, compare.right()));
    }
    if (usesIndex && right.operand() != null) {
      needs = needs.and(right.operand().compared(comparison.mirrored(), general, compare.left()));
    }
    return Planned.value(
        general
            ? new Tests.GeneralComparison(comparison, left.operator(), right.operator())
            : new Computations.Binary(
                comparison.spelling(false),
                (first, second) -> new Atomic.Bool(comparison.holds(first, second)),
                left.operator(),
                right.operator()),
        needs);
  }

  Planned call(QueryExpr.Call call, List<Planned> arguments) {
    Builtin function = call.function();
    Operand operand = arguments.isEmpty() ? null : arguments.get(0).operand();
    Operator operator = new Computations.Call(function, QueryPlanner.operators(arguments));
    return switch (function) {
      case POSITION -> Planned.value(Leaves.Focus.POSITION, Needs.NOTHING);
      case LAST -> Planned.value(Leaves.Focus.LAST, Needs.NOTHING);
      case FALSE -> Planned.value(operator, Needs.IMPOSSIBLE);
      case NOT, EMPTY -> truth(function, arguments.get(0), Needs.NOTHING);
      case BOOLEAN -> truth(function, arguments.get(0), arguments.get(0).ifTrue());
      case EXISTS -> truth(function, arguments.get(0), arguments.get(0).ifAny());
      case CONTAINS, STARTS_WITH, ENDS_WITH ->
          Planned.value(
              operator,
              operand != null && usesIndex
                  ? operand.containing(List.of(call.children().get(1)))
                  : Needs.NOTHING);
      case HEAD, TAIL, SUBSEQUENCE ->
          Planned.of(
              operator,
              ItemShape.unknown(arguments.get(0).shape().constructed()),
              arguments.get(0).ifAny());
      case EXCEPT, INTERSECT -> {
        arguments.forEach(argument -> PathPlanner.requireMessageNodes(argument.shape()));
        yield Planned.of(operator, arguments.get(0).shape().filtered(), arguments.get(0).ifAny());
      }
      case DATA,
          DISTINCT_VALUES,
          MIN,
          MAX,
          AVG,
          TO_INTEGER,
          TO_DECIMAL,
          TO_DOUBLE,
          TO_DATE,
          TO_DATE_TIME,
          PARSE_IETF_DATE ->
          Planned.of(operator, ItemShape.unknown(false), arguments.get(0).ifAny())
              .reading(operand == null ? null : operand.through(function));
      default ->
          Planned.value(operator, Needs.NOTHING)
              .reading(operand == null ? null : operand.through(function));
    };
  }

  Planned matches(QueryExpr.Matches matches, List<Planned> arguments) {
    Operand operand = arguments.get(0).operand();
    if (operand != null && matches.isFolded()) {
      operand = operand.through(Builtin.FOLD_CASE);
    }
    Needs needs = Needs.NOTHING;
    for (int i = 0; operand != null && usesIndex && i < matches.clues().size(); i++) {
      needs = needs.and(operand.containing(matches.clues().get(i)));
    }
    return Planned.value(
        new Computations.Call(Builtin.MATCHES, QueryPlanner.operators(arguments)), needs);
  }

  Planned cast(QueryExpr.Cast cast, Planned input) {
    return Planned.value(
        new Computations.Cast(input.operator(), cast.type(), cast.allowsEmpty(), cast.isTest()),
        Needs.NOTHING);
  }

  private static Planned truth(Builtin function, Planned argument, Needs ifTrue) {
    return Planned.value(new Tests.Truth(function, argument.operator()), ifTrue);
  }
}
