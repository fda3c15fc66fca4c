package dev.consort.engine.duckdb;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** What DuckDB leaves behind when it is killed, or finds the disk full, and does not put right. */
final class DuckDbLeftovers {
  /** A new database is three headers, written one after another. */
  private static final long HEADER_BYTES = 3 * 4096;

  private DuckDbLeftovers() {}

  /** Whether the file's creation was ever finished. DuckDB refuses to open it otherwise. */
  static boolean isDatabase(Path file) throws IOException {
    return Files.exists(file)
        && (Files.size(file) >= HEADER_BYTES || Files.exists(Path.of(file + ".wal")));
  }

  /** Removes an unfinished file, unless another process is creating it now. */
  static void removeUnfinished(Path file) throws IOException {
    if (Files.exists(file) && !isDatabase(file)) {
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        if (channel.tryLock() != null && !isDatabase(file)) {
          Files.delete(file);
        }
      }
    }
  }

  /** Removes spilled rows. Only for a writer, who has the database alone. */
  static void removeSpills(Path file) throws IOException {
    String own = "duckdb_temp_" + ProcessHandle.current().pid() + "_";
    File[] spills =
        new File(file + ".tmp")
            .listFiles((folder, name) -> name.startsWith("duckdb_temp_") && !name.startsWith(own));
    for (File spill : Objects.requireNonNullElse(spills, new File[0])) {
      Files.deleteIfExists(spill.toPath());
    }
  }
}
