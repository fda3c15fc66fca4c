package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.util.List;

/** How an aggregate's result follows a change of its group. */
public enum Upkeep {
  /** It depends only on the grouping set. */
  FIXED,
  /** It follows from {@link Total}s. */
  DELTA,
  /** It follows from the old result and the change, unless the extreme value was deleted. */
  EXTREME,
  /** The group must be read again. Floats are, since adding and then subtracting one drifts. */
  RECOMPUTED;

  public static Upkeep of(AggregateCall call, List<Type> input) {
    return switch (call.function()) {
      case GROUPING -> FIXED;
      case MIN, MAX -> EXTREME;
      default -> call.distinct() || Total.behind(call, input).isEmpty() ? RECOMPUTED : DELTA;
    };
  }
}
