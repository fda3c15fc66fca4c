package dev.consort.planner.costs;

import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one stored column are spread, judged from a sample.
 *
 * @param rows of the table when it was sampled
 * @param least with {@code greatest}, the range of a number, date or timestamp; otherwise NaN
 */
public record Profile(long rows, double distinct, double nullShare, double least, double greatest) {
  /** A value's place on the line that the range is measured on, or NaN. */
  static double position(@Nullable Object value) {
    Domain domain = value == null ? null : Domain.ofValue(value);
    return value == null || domain == null ? Double.NaN : domain.position(value);
  }

  /** The same for an end of a range, which says nothing of the spread if it is infinite. */
  static double end(@Nullable Object value) {
    return Infinite.of(value) == null ? position(value) : Double.NaN;
  }

  /** The share of the values that lie below a constant, or NaN if that is not known. */
  double shareBelow(@Nullable Object value, boolean inclusive) {
    double step = Math.max(Double.MIN_NORMAL, (greatest - least) / Math.max(1, distinct - 1));
    double below = position(value) - least + (inclusive ? step : 0);
    return Math.max(0, Math.min(1, below / (greatest - least + step)));
  }
}
