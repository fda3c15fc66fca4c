package dev.consort.engine.duckdb;

import dev.consort.algebra.Expr;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.TableNames;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Replaces a database's file by a copy of its living rows. DuckDB itself leaves deleted rows in
 * their blocks, and freed blocks as they are.
 */
final class DuckDbRewriting {
  private static final String COPY = "\"#copy\"";

  private DuckDbRewriting() {}

  /** No transaction may be open. The connection is closed afterwards. */
  static void rewrite(Connection connection, Path file) throws SQLException, IOException {
    Path copy = Path.of(file + ".copy");
    discard(copy);
    try (connection;
        java.sql.Statement statement = connection.createStatement()) {
      String own = TableNames.quote(connection.getCatalog());
      // This empties the log, which would otherwise be replayed on the copy.
      statement.execute("CHECKPOINT");
      statement.execute(
          "ATTACH " + new DuckDbScalars().render(Expr.of(copy.toString())) + " AS " + COPY);
      statement.execute("COPY FROM DATABASE " + own + " TO " + COPY);
      statement.execute("CHECKPOINT " + COPY);
      // While both files are locked no other process can come between. Windows moves no open file.
      if (java.io.File.separatorChar != '/') {
        connection.close();
      } else {
        Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(file));
      }
      Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
      if (java.io.File.separatorChar == '/') {
        try (FileChannel folder = FileChannel.open(file.getParent())) {
          folder.force(true);
        }
      }
    } finally {
      discard(copy);
    }
  }

  private static void discard(Path copy) throws IOException {
    Files.deleteIfExists(copy);
    Files.deleteIfExists(Path.of(copy + ".wal"));
  }
}
