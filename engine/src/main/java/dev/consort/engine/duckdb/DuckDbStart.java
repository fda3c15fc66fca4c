package dev.consort.engine.duckdb;

import java.lang.reflect.Field;

/** Shortens the first connection of a process that runs one command and ends. */
public final class DuckDbStart {
  private DuckDbStart() {}

  /**
   * The driver registers an event with Java's flight recorder, whose start takes longer than most
   * small changes do. It has no setting for that, so it is told that it already has.
   *
   * @return false if this version of the driver cannot be told
   */
  public static boolean skipFlightRecorder() {
    try {
      Field done = Class.forName("org.duckdb.DuckDBMemoryMonitor").getDeclaredField("initialized");
      done.setAccessible(true);
      done.setBoolean(null, true);
      return true;
    } catch (ReflectiveOperationException | LinkageError unknown) {
      return false;
    }
  }

  public static void loadLibrary() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
    } catch (ClassNotFoundException | LinkageError failure) {
      // The first connection meets the same failure, and reports it.
    }
  }
}
