package dev.consort.server.routing;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import org.sqlite.SQLiteConfig;

/** The file that holds subscriptions and their queues: its format, and how it is opened. */
record StoreFile(Path path) {
  /** Raise this, and migrate, whenever {@link #TABLES} or the meaning of a column changes. */
  static final int FORMAT = 1;

  private static final int KEPT_LOG_BYTES = 16 << 20;

  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE messages(last INTEGER NOT NULL)",
          "INSERT INTO messages VALUES (0)",
          "CREATE TABLE subscription(id TEXT PRIMARY KEY, query TEXT NOT NULL, webhook TEXT)",
          // Apart from the subscription, so that a delivery does not rewrite a long query.
          """
          CREATE TABLE queue(
            subscription TEXT PRIMARY KEY REFERENCES subscription ON DELETE CASCADE,
            kept INTEGER NOT NULL DEFAULT 0,
            bytes INTEGER NOT NULL DEFAULT 0,
            unsent INTEGER NOT NULL DEFAULT 0,
            sent_through INTEGER NOT NULL DEFAULT 0,
            dropped_through INTEGER NOT NULL DEFAULT 0,
            missed INTEGER NOT NULL DEFAULT 0,
            failures INTEGER NOT NULL DEFAULT 0,
            last_failure TEXT)""",
          """
          CREATE TABLE delivery(
            subscription TEXT NOT NULL REFERENCES subscription ON DELETE CASCADE,
            message INTEGER NOT NULL,
            result TEXT NOT NULL,
            PRIMARY KEY (subscription, message))""",
          """
          CREATE TABLE receipt(
            number INTEGER PRIMARY KEY,
            key TEXT NOT NULL UNIQUE,
            digest BLOB NOT NULL,
            answer TEXT NOT NULL)""",
          "PRAGMA user_version = " + FORMAT);

  static StoreFile of(Path project) {
    return new StoreFile(project.resolve(".consort").resolve("routing.sqlite"));
  }

  /** Connects, first making the file and its tables if there are none. */
  Sql connect() {
    try {
      createPrivately();
      var settings = new SQLiteConfig();
      settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
      settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
      settings.setJournalSizeLimit(KEPT_LOG_BYTES);
      settings.enforceForeignKeys(true);
      settings.setGetGeneratedKeys(false);
      var sql = new Sql(settings.createConnection("jdbc:sqlite:" + path.toUri()));
      try {
        prepare(sql);
      } catch (SQLException | RuntimeException failure) {
        sql.close();
        throw failure;
      }
      return sql;
    } catch (IOException | SQLException failure) {
      throw unusable(failure);
    }
  }

  ConsortException unusable(Exception cause) {
    String message = "the store of subscriptions failed: " + cause.getMessage();
    return new ConsortException(List.of(problem(message)), cause);
  }

  /** Webhooks' URLs hold secrets. SQLite gives its log the permissions of this file. */
  private void createPrivately() throws IOException {
    if (Files.notExists(path)) {
      Files.createDirectories(path.getParent());
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        var ownerOnly = PosixFilePermissions.fromString("rw-------");
        Files.createFile(path, PosixFilePermissions.asFileAttribute(ownerOnly));
      }
    }
  }

  private void prepare(Sql sql) throws SQLException {
    long format = sql.number("PRAGMA user_version");
    if (format > FORMAT) {
      throw problem(
              "the subscriptions are in format %d, and this version of Consort reads format %d"
                  .formatted(format, FORMAT))
          .withHelp("use the newer version that wrote them")
          .exception();
    }
    if (format == 0) {
      sql.update("BEGIN");
      for (String statement : TABLES) {
        sql.update(statement);
      }
      sql.update("COMMIT");
    }
  }

  private Problem problem(String message) {
    return Problem.of(Category.DATABASE, message).at(Place.of(path.toString()));
  }
}
