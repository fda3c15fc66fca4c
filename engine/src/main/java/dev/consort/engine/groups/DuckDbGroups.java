package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.engine.scalars.Scalars;
import java.math.BigDecimal;

/** DuckDB's answers. */
public record DuckDbGroups(Scalars scalars) implements GroupDialect {
  /** The digits of the widest decimal that DuckDB keeps, and multiplies, in 64 bits. */
  private static final int NARROW_DIGITS = 18;

  /** Scaling a wide decimal up by more than this could overflow where its digits would not. */
  private static final int SMALL_SCALE = 6;

  @Override
  public String comparable(String value, Type type) {
    return scalars.ordered(value, type);
  }

  @Override
  public String fromComparable(String key, Type type) {
    return scalars.fromOrdered(key, type);
  }

  @Override
  public String digits(String value, Type type) {
    if (type.scale() == 0) {
      return "CAST(" + value + " AS HUGEINT)";
    }
    String factor = NumberCasts.powerOfTen(type.scale());
    if (type.precision() + type.scale() <= NARROW_DIGITS) {
      return "CAST(CAST(%s * %s AS BIGINT) AS HUGEINT)".formatted(value, factor);
    }
    return type.scale() <= SMALL_SCALE
        ? "CAST(%s * %s AS HUGEINT)"
            .formatted(NumberCasts.toExact(value, NumberCasts.widest(type.scale())), factor)
        : "CAST(replace(CAST(%s AS VARCHAR), '.', '') AS HUGEINT)".formatted(value);
  }

  @Override
  public String quotient(String dividend, String divisor) {
    return "((" + dividend + ") // (" + divisor + "))";
  }

  /**
   * Where the fraction is not exact as a float, DuckDB can round to the row before PostgreSQL's.
   */
  @Override
  public String discretePercentile(Percentile percentile) {
    BigDecimal fraction = percentile.fraction();
    if (new BigDecimal(fraction.doubleValue()).compareTo(fraction) == 0) {
      return percentile.standard("percentile_disc", percentile.value());
    }
    return "list_sort(list(%1$s)%2$s, '%3$s', 'NULLS LAST')[greatest(1, CAST(ceil(%4$s * count(%1$s)%2$s) AS BIGINT))]"
        .formatted(
            percentile.value(),
            percentile.filter(),
            percentile.descending() ? "DESC" : "ASC",
            percentile.floatFraction());
  }

  /** PostgreSQL gives NaN when it interpolates from an infinity, and DuckDB does not always. */
  @Override
  public String continuousPercentile(Percentile percentile) {
    String plain = percentile.standard("percentile_cont", NumberCasts.toFloat(percentile.value()));
    if (!percentile.type().equals(Type.FLOAT)) {
      return plain;
    }
    String value = percentile.value();
    String low = value + " = '-inf'";
    String high = value + " >= 'inf'";
    String count = "count(" + value + ")" + percentile.filter();
    String place = "(" + percentile.floatFraction() + " * (" + count + " - 1))";
    String first = "count_if(" + (percentile.descending() ? high : low) + ")" + percentile.filter();
    String last = "count_if(" + (percentile.descending() ? low : high) + ")" + percentile.filter();
    return "CASE WHEN %1$s > floor(%1$s) AND (%2$s > floor(%1$s) OR %3$s - %4$s <= floor(%1$s)) THEN 'nan' ELSE %5$s END"
        .formatted(place, first, count, last, plain);
  }
}
