package dev.consort.planner.equivalence;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.values.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** All that some comparisons say about the order of their operands, none of which is null. */
final class Order {
  private static final int AT_MOST = 1;
  private static final int BELOW = 2;

  /** Constants first, so that a constant leads the values that equal it. */
  private final List<Expr> values;

  private final int[][] bounds;
  private final boolean[][] differ;

  Order(List<Expr.Call> comparisons) {
    values =
        comparisons.stream()
            .flatMap(comparison -> comparison.arguments().stream())
            .distinct()
            .sorted(
                Comparator.comparing((Expr value) -> !(value instanceof Expr.Literal))
                    .thenComparing(value -> value instanceof Expr.Call)
                    .thenComparing(Spellings.ORDER))
            .toList();
    bounds = new int[values.size()][values.size()];
    differ = new boolean[values.size()][values.size()];
    orderConstants();
    comparisons.forEach(this::add);
    close();
    sharpenByDifferences();
    close();
  }

  static boolean isComparison(Expr condition) {
    return condition instanceof Expr.Call call
        && switch (call.function()) {
          case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL ->
              !call.canFail()
                  && call.arguments().get(0).type().equals(call.arguments().get(1).type());
          default -> false;
        };
  }

  boolean isContradictory() {
    return IntStream.range(0, values.size())
        .anyMatch(
            value ->
                bounds[value][value] == BELOW
                    || (values.get(value) instanceof Expr.Literal constant
                        && constant.value() == null));
  }

  /** The fewest comparisons that say the same, apart from which operands are not null. */
  List<Expr> fewest() {
    List<Expr> comparisons = new ArrayList<>();
    List<Integer> leaders = new ArrayList<>();
    for (int value = 0; value < values.size(); value++) {
      int leader = leaderOf(value);
      if (leader == value) {
        leaders.add(value);
      } else if (!isConstant(value)) {
        comparisons.add(comparing(Function.EQUAL, value, leader));
      }
    }
    for (int low : leaders) {
      for (int high : leaders) {
        if (low == high || (isConstant(low) && isConstant(high))) {
          continue;
        }
        int bound = bounds[low][high];
        if (bound > 0 && leaders.stream().noneMatch(middle -> follows(low, middle, high))) {
          comparisons.add(
              comparing(bound == BELOW ? Function.LESS : Function.LESS_OR_EQUAL, low, high));
        } else if (low < high && differ[low][high] && bound == 0 && bounds[high][low] == 0) {
          comparisons.add(comparing(Function.NOT_EQUAL, low, high));
        }
      }
    }
    return comparisons;
  }

  private Expr comparing(Function function, int left, int right) {
    return Spellings.tidy(Expr.test(function, values.get(left), values.get(right)));
  }

  private boolean follows(int low, int middle, int high) {
    return middle != low && middle != high && through(low, middle, high) >= bounds[low][high];
  }

  private int through(int low, int middle, int high) {
    return bounds[low][middle] == 0 || bounds[middle][high] == 0
        ? 0
        : Math.max(bounds[low][middle], bounds[middle][high]);
  }

  private int leaderOf(int value) {
    int leader = 0;
    while (bounds[leader][value] == 0 || bounds[value][leader] == 0) {
      leader++;
    }
    return leader;
  }

  private boolean isConstant(int value) {
    return values.get(value) instanceof Expr.Literal;
  }

  private void add(Expr.Call comparison) {
    int left = values.indexOf(comparison.arguments().get(0));
    int right = values.indexOf(comparison.arguments().get(1));
    switch (comparison.function()) {
      case NOT_EQUAL -> differ[left][right] = true;
      case LESS -> bound(left, right, BELOW);
      case LESS_OR_EQUAL -> bound(left, right, AT_MOST);
      default -> {
        bound(left, right, AT_MOST);
        bound(right, left, AT_MOST);
      }
    }
  }

  private void bound(int low, int high, int bound) {
    bounds[low][high] = Math.max(bounds[low][high], bound);
  }

  private void orderConstants() {
    for (int low = 0; low < values.size(); low++) {
      bound(low, low, AT_MOST);
      for (int high = 0; high < values.size(); high++) {
        if (values.get(low) instanceof Expr.Literal left
            && values.get(high) instanceof Expr.Literal right
            && left.type().equals(right.type())
            && left.value() != null
            && right.value() != null) {
          int sign = Domain.of(left.type()).compare(left.value(), right.value());
          bound(low, high, sign < 0 ? BELOW : sign == 0 ? AT_MOST : 0);
        }
      }
    }
  }

  private void close() {
    for (int middle = 0; middle < values.size(); middle++) {
      for (int low = 0; low < values.size(); low++) {
        for (int high = 0; bounds[low][middle] > 0 && high < values.size(); high++) {
          bound(low, high, through(low, middle, high));
        }
      }
    }
  }

  private void sharpenByDifferences() {
    for (int left = 0; left < values.size(); left++) {
      for (int right = 0; right < values.size(); right++) {
        if (differ[left][right]) {
          markDifferent(leaderOf(left), leaderOf(right));
          markDifferent(leaderOf(right), leaderOf(left));
        }
      }
    }
  }

  private void markDifferent(int low, int high) {
    differ[low][high] = true;
    if (bounds[low][high] > 0) {
      bound(low, high, BELOW);
    }
  }
}
