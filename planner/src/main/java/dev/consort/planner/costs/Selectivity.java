package dev.consort.planner.costs;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The shares of rows that a term's conditions keep, taking columns to be independent. */
record Selectivity(Term term, Sizes sizes) {
  private static final double EQUAL = 0.1;
  private static final double UNKNOWN = 0.5;
  private static final double RANGE = 0.33;

  /** A sample can miss the ends of a range, so no range is taken to be empty. */
  private static final double NARROWEST_RANGE = 0.005;

  double rows(int atom) {
    return term.atoms().get(atom) instanceof Atom.Read read ? sizes.rows(read.table()) : 1;
  }

  /** A column that nothing is known of is taken for a key. */
  double distinct(Expr value) {
    if (value instanceof Expr.Field field) {
      return Math.max(1, profile(field).map(Profile::distinct).orElse(rows(field.atom())));
    }
    return value.fields().mapToDouble(this::distinct).max().orElse(1);
  }

  /** Two bounds on one column cut off shares that add up. */
  double of(List<Expr> conditions) {
    double share = 1;
    Map<Expr, Double> ranges = new LinkedHashMap<>();
    for (Expr condition : conditions) {
      double bounded = bound(condition);
      if (Double.isNaN(bounded)) {
        share *= of(condition);
      } else {
        ranges.merge(
            condition.fields().findFirst().orElseThrow(), bounded, (one, other) -> one + other - 1);
      }
    }
    for (double range : ranges.values()) {
      share *= Math.max(NARROWEST_RANGE, range);
    }
    return share;
  }

  private double of(Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return UNKNOWN;
    }
    List<Expr> operands = call.arguments();
    return switch (call.function()) {
      case EQUAL, SAME -> equality(operands);
      case NOT_EQUAL -> 1 - equality(operands);
      case IN -> Math.min(1, equality(operands) * (operands.size() - 1));
      case IS_NULL -> nulls(operands.get(0));
      case IS_NOT_NULL -> 1 - nulls(operands.get(0));
      case AND, IS_TRUE -> of(operands);
      case NOT -> 1 - of(operands);
      case OR -> Math.min(1, operands.stream().mapToDouble(operand -> of(List.of(operand))).sum());
      case LESS, LESS_OR_EQUAL -> RANGE;
      case LIKE, MATCHES, STARTS_WITH -> EQUAL;
      case EVALUATES -> 1;
      default -> UNKNOWN;
    };
  }

  private double equality(List<Expr> operands) {
    return operands.stream()
        .flatMap(operand -> profile(operand).stream())
        .mapToDouble(profile -> (1 - profile.nullShare()) / profile.distinct())
        .min()
        .orElse(EQUAL);
  }

  private double nulls(Expr value) {
    return profile(value).map(Profile::nullShare).orElse(EQUAL);
  }

  /** The share that a column's comparison with a constant keeps, or NaN. */
  private double bound(Expr condition) {
    if (!(condition instanceof Expr.Call call)
        || (call.function() != Function.LESS && call.function() != Function.LESS_OR_EQUAL)) {
      return Double.NaN;
    }
    boolean inclusive = call.function() == Function.LESS_OR_EQUAL;
    Expr low = call.arguments().get(0);
    Expr high = call.arguments().get(1);
    if (high instanceof Expr.Literal limit) {
      return profile(low)
          .map(profile -> profile.shareBelow(limit.value(), inclusive))
          .orElse(Double.NaN);
    }
    return low instanceof Expr.Literal limit
        ? profile(high)
            .map(profile -> 1 - profile.shareBelow(limit.value(), !inclusive))
            .orElse(Double.NaN)
        : Double.NaN;
  }

  private Optional<Profile> profile(Expr value) {
    return value instanceof Expr.Field field
            && term.atoms().get(field.atom()) instanceof Atom.Read read
        ? sizes.profile(read.table(), field)
        : Optional.empty();
  }
}
