package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.engine.scalars.Scalars;

/** PostgreSQL's answers. */
public record PostgresGroups(Scalars scalars) implements GroupDialect {
  @Override
  public String comparable(String value, Type type) {
    if (type.needsOrderKey()) {
      return scalars.ordered(value, type);
    }
    // It has no least or greatest uuid.
    String text = type.equals(Type.UUID) ? "CAST(" + value + " AS TEXT)" : value;
    return type.isStoredAsText() || type.equals(Type.UUID) ? text + " COLLATE \"C\"" : value;
  }

  @Override
  public String fromComparable(String key, Type type) {
    return type.equals(Type.UUID) ? "CAST(" + key + " AS UUID)" : scalars.fromOrdered(key, type);
  }

  @Override
  public String digits(String value, Type type) {
    return "trunc(CAST(%s AS NUMERIC) * %s)".formatted(value, NumberCasts.powerOfTen(type.scale()));
  }

  @Override
  public String quotient(String dividend, String divisor) {
    return "div(" + dividend + ", " + divisor + ")";
  }

  @Override
  public String discretePercentile(Percentile percentile) {
    return percentile.standard("percentile_disc", percentile.value());
  }

  @Override
  public String continuousPercentile(Percentile percentile) {
    return percentile.standard("percentile_cont", NumberCasts.toFloat(percentile.value()));
  }
}
