package dev.consort.broker.values;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Functions of a whole sequence of values. */
public final class Aggregates {
  private Aggregates() {}

  static Atomic sum(List<Item> items, QueryRun evaluation) {
    Atomic total = null;
    for (Item item : items) {
      evaluation.spend(1);
      Atomic value = nodeAsNumber(evaluation.atomize(item));
      boolean fits =
          (total == null || total instanceof Atomic.Numeric)
              ? value instanceof Atomic.Numeric
              : total.type().equals(value.type());
      if (!fits && !(total == null && TimeArithmetic.hasSize(value))) {
        throw new DynamicException("FORG0006", "an " + value.type() + " cannot be added up");
      }
      total = total == null ? value : NumberOperator.ADD.apply(evaluation.atomize(total), value);
    }
    return total == null ? Atomic.Exact.of(0) : total;
  }

  /** The value of a sequence, which is not empty, that {@code beats} all the others. */
  static Atomic extreme(List<Item> items, Comparison beats, QueryRun evaluation) {
    Atomic best = nodeAsNumber(evaluation.atomize(items.get(0)));
    boolean anyDouble = false;
    for (Item item : items) {
      evaluation.spend(1);
      Atomic value = nodeAsNumber(evaluation.atomize(item));
      if (!value.type().equals(best.type())
          && !(value instanceof Atomic.Numeric && best instanceof Atomic.Numeric)) {
        throw new DynamicException(
            "FORG0006", "an " + value.type() + " cannot be compared with an " + best.type());
      }
      anyDouble |= value instanceof Atomic.Real;
      if (Comparison.isNaN(value) || beats.holds(value, best)) {
        best = value;
      }
    }
    return anyDouble ? new Atomic.Real(SchemaNumbers.castToDouble(best)) : best;
  }

  static List<Item> distinct(List<Item> items, QueryRun evaluation) {
    // Numbers that share a double may still differ as decimals, so each key keeps its values.
    Map<String, List<Atomic>> seen = new HashMap<>();
    List<Item> distinct = new ArrayList<>();
    for (Item item : items) {
      Atomic value = evaluation.atomize(item);
      List<Atomic> alike = seen.computeIfAbsent(key(value), key -> new ArrayList<>(1));
      evaluation.spend(QueryRun.STEPS_PER_ITEM + (long) alike.size());
      if (alike.stream()
          .noneMatch(other -> Comparison.isNaN(value) || Comparison.EQUAL.holds(value, other))) {
        alike.add(value);
        distinct.add(value);
      }
    }
    return distinct;
  }

  /** A text that is the same for values that {@code group by} puts together. */
  public static String groupKey(Atomic value) {
    boolean isBeyondDouble =
        value instanceof Atomic.Exact exact
            && (Double.isInfinite(exact.toDouble())
                || BigDecimal.valueOf(exact.toDouble()).compareTo(exact.value()) != 0);
    return isBeyondDouble ? "exact " + value.text() : key(value);
  }

  private static String key(Atomic value) {
    if (value instanceof Atomic.Numeric number) {
      return "number " + (number.toDouble() + 0.0);
    }
    if (value instanceof Atomic.Moment moment) {
      return moment.type() + " " + moment.instant();
    }
    if (value instanceof Atomic.TimeSpan span) {
      return "duration " + span.months() + span.time();
    }
    return (Comparison.isText(value) ? "text " : "boolean ") + value.text();
  }

  private static Atomic nodeAsNumber(Atomic value) {
    return value instanceof Atomic.Untyped
        ? new Atomic.Real(SchemaNumbers.castToDouble(value))
        : value;
  }
}
