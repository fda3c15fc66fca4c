package dev.consort.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Restores what an earlier release wrote. */
public final class Archives {
  private Archives() {}

  public static void unpack(Path zip, Path folder) throws IOException {
    try (var entries = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
        if (entry.isDirectory()) {
          Files.createDirectories(folder.resolve(entry.getName()));
        } else {
          Files.copy(entries, folder.resolve(entry.getName()));
        }
      }
    }
  }

  /** Gives the name of a new database of the shared cluster, filled from a dump. */
  public static String load(Path dump) throws IOException, SQLException {
    String database = PostgresCluster.shared().createDatabase();
    try (Connection connection = PostgresCluster.shared().connect(database);
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(Files.readString(dump));
    }
    return database;
  }
}
