package dev.consort.project.history;

import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

class PostgresKeptHistoryTest extends KeptHistoryTest {
  private String name;

  /** A purge waits for every transaction in its database. */
  @BeforeEach
  void createDatabase() throws SQLException {
    name = PostgresCluster.shared().createDatabase();
  }

  @Override
  protected String database() {
    return PostgresCluster.shared().url(name);
  }

  @Override
  protected int seeds() {
    return 1;
  }

  /** Those of every table and index outside the server's own catalog, dropped ones included. */
  @Override
  protected List<Path> files(Settings settings) throws Exception {
    List<Path> files = new ArrayList<>();
    try (Connection connection = PostgresCluster.shared().connect(name);
        Statement statement = connection.createStatement()) {
      statement.execute("CHECKPOINT");
      ResultSet contents =
          statement.executeQuery(
              """
              SELECT file, pg_read_binary_file('base/' || d.oid || '/' || file)
              FROM pg_database d, pg_ls_dir('base/' || d.oid) file
              WHERE datname = current_database() AND file ~ '^[0-9]{5,}$'""");
      while (contents.next()) {
        files.add(
            Files.write(folder.resolve("copy-" + contents.getString(1)), contents.getBytes(2)));
      }
    }
    return files;
  }
}
