package dev.consort.engine.spark;

import java.nio.file.Path;

/** The one local Spark that all tests share. {@code -Dspark.all} runs the slow cases too. */
public final class LocalSpark {
  public static final String ALL = "spark.all";

  private LocalSpark() {}

  static boolean runsAll() {
    return Boolean.getBoolean(ALL);
  }

  /** {@code -Dspark.options=&held_rows=0} sends even the smallest tables through files. */
  public static String url(Path warehouse) {
    return url(warehouse, System.getProperty("spark.options", ""));
  }

  static String url(Path warehouse, String options) {
    // Compiling a stage takes longer than running it on a few rows.
    boolean compiles = runsAll();
    return "spark://local?warehouse=%s&spark.sql.codegen.wholeStage=%s&spark.sql.shuffle.partitions=2%s"
        .formatted(warehouse, compiles, options);
  }
}
