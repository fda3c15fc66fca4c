package dev.consort.engine.spark;

import dev.consort.algebra.Type;
import dev.consort.engine.groups.GroupDialect;
import dev.consort.engine.spark.cluster.Sessions;
import dev.consort.engine.spark.scalars.SparkScalars;
import dev.consort.engine.sql.Dialect;

/** Spark's answers. */
record SparkDialect(SparkScalars scalars) implements Dialect {
  @Override
  public GroupDialect groups() {
    return new SparkGroups(scalars);
  }

  @Override
  public String repeat(String times) {
    return "explode(array_repeat(TRUE, CAST(" + times + " AS INT)))";
  }

  @Override
  public String integers(String start, String end) {
    return "LATERAL explode(sequence(" + start + ", (" + end + ") - 1))";
  }

  @Override
  public String pieces(String text, String separator) {
    return "LATERAL explode(" + Sessions.PIECES + "(" + text + ", " + separator + "))";
  }

  @Override
  public String sample(String percent) {
    return "WHERE rand(1) * 100 < " + percent;
  }

  @Override
  public boolean hasAntiJoin() {
    return true;
  }

  @Override
  public String ascending(String column, Type type) {
    return column + " NULLS LAST";
  }
}
