package dev.consort.engine.groups;

import dev.consort.algebra.Type;

/** PostgreSQL's answers. */
public final class PostgresGroups implements GroupDialect {
  @Override
  public String comparable(String value, Type type) {
    return type.equals(Type.TEXT) ? value + " COLLATE \"C\"" : value;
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
    return percentile.standard(
        "percentile_disc", comparable(percentile.value(), percentile.type()));
  }

  @Override
  public String continuousPercentile(Percentile percentile) {
    return percentile.standard("percentile_cont", NumberCasts.toFloat(percentile.value()));
  }
}
