package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.Engines;
import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.engine.duckdb.DuckDbStart;
import dev.consort.engine.postgres.PostgresStart;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.folder.Settings;
import dev.consort.sql.Question;
import java.nio.file.Files;
import java.nio.file.Path;

/** For a process that runs one command: loads what opening a project takes, on another core. */
public final class WarmUp {
  private WarmUp() {}

  /** Returns at once. */
  public static void begin(Path folder) {
    Path state = folder.resolve(".consort");
    if (Files.exists(DuckDbEngine.file(state))) {
      aside(DuckDbStart::loadDriver);
      aside(DuckDbStart::loadLibrary);
    } else if (!Files.exists(Engines.memoryFolder(state))) {
      aside(() -> prepareForServer(folder));
    }
    aside(Catalogs::warmUp);
  }

  /** The same for what compiling a query takes. */
  public static void beginForQuery() {
    aside(Question::sample);
  }

  private static void prepareForServer(Path folder) {
    try {
      if (!Settings.load(folder).isInProcess()) {
        aside(PostgresStart::warmUpPasswords);
        PostgresStart.warmUpLocale();
        PostgresStart.loadClasses();
      }
    } catch (ConsortException reportedByTheCommand) {
      // It reads the settings too.
    }
  }

  private static void aside(Runnable loading) {
    var loader = new Thread(loading);
    loader.setDaemon(true);
    loader.start();
  }
}
