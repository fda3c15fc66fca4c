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

  private static final int KEPT_LOG_BYTES = 16 << 20;

  private static final List<String> TO_FORMAT_1 =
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
            answer TEXT NOT NULL)""");

  private static final List<String> TO_FORMAT_2 =
      List.of(
          "ALTER TABLE subscription ADD headers TEXT NOT NULL DEFAULT '{}'",
          "ALTER TABLE subscription ADD secret TEXT",
          "ALTER TABLE subscription ADD may_drop INTEGER NOT NULL DEFAULT 0",
          "ALTER TABLE delivery ADD is_json INTEGER NOT NULL DEFAULT 0",
          // The messages of one run of the server share the mark in their ids.
          "CREATE TABLE run(first_message INTEGER PRIMARY KEY, mark INTEGER NOT NULL)",
          "INSERT INTO run VALUES (0, 0)",
          "CREATE TABLE total(kept INTEGER NOT NULL, bytes INTEGER NOT NULL)",
          "INSERT INTO total SELECT ifnull(sum(kept), 0), ifnull(sum(bytes), 0) FROM queue",
          """
          CREATE TRIGGER queue_resized AFTER UPDATE OF kept, bytes ON queue BEGIN
            UPDATE total SET kept = kept + new.kept - old.kept, bytes = bytes + new.bytes - old.bytes;
          END""",
          """
          CREATE TRIGGER queue_removed AFTER DELETE ON queue BEGIN
            UPDATE total SET kept = kept - old.kept, bytes = bytes - old.bytes;
          END""");

  /** Add a step whenever a table or the meaning of a column changes. A new file takes them all. */
  private static final List<List<String>> MIGRATIONS = List.of(TO_FORMAT_1, TO_FORMAT_2);

  static final int FORMAT = MIGRATIONS.size();

  static StoreFile of(Path project) {
    return new StoreFile(project.resolve(".consort").resolve("routing.sqlite"));
  }

  /** Connects, first making the file or bringing it to the present format. */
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

  /** Webhooks hold secrets. SQLite gives its log the permissions of this file. */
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
    if (format < FORMAT) {
      sql.update("BEGIN");
      for (List<String> migration : MIGRATIONS.subList((int) format, FORMAT)) {
        for (String statement : migration) {
          sql.update(statement);
        }
      }
      sql.update("PRAGMA user_version = " + FORMAT);
      sql.update("COMMIT");
    }
  }

  private Problem problem(String message) {
    return Problem.of(Category.DATABASE, message).at(Place.of(path.toString()));
  }
}
