package dev.consort.engine.duckdb;

/** Shortens the first connection of a process that runs one command and ends. */
public final class DuckDbStart {
  private DuckDbStart() {}

  /** Loading the driver may start Java's flight recorder, which takes as long as the library. */
  public static void loadDriver() {
    load("org.duckdb.DuckDBDriver");
  }

  public static void loadLibrary() {
    load("org.duckdb.DuckDBNative");
  }

  private static void load(String name) {
    try {
      Class.forName(name);
    } catch (ClassNotFoundException | LinkageError failure) {
      // The first connection meets the same failure, and reports it.
    }
  }
}
