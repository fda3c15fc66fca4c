package dev.consort.project;

import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.engine.duckdb.DuckDbStart;
import dev.consort.engine.postgres.PostgresStart;
import dev.consort.project.catalog.Catalogs;
import java.nio.file.Files;
import java.nio.file.Path;

/** For a process that runs one command: loads what opening a project takes, on another core. */
public final class WarmUp {
  private WarmUp() {}

  /** Returns at once. It also keeps DuckDB's memory events out of the flight recorder. */
  public static void begin(Path folder) {
    var loader =
        new Thread(
            () -> {
              DuckDbStart.skipFlightRecorder();
              if (Files.exists(DuckDbEngine.file(folder.resolve(".consort")))) {
                DuckDbStart.loadLibrary();
              } else {
                PostgresStart.loadClasses();
              }
              Catalogs.warmUp();
            });
    loader.setDaemon(true);
    loader.start();
  }
}
