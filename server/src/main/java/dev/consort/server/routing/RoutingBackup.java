package dev.consort.server.routing;

import dev.consort.project.backup.BackupFile;
import dev.consort.project.folder.Draft;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** Puts the subscriptions and their queues into a project's backup, and takes them out again. */
public final class RoutingBackup {
  /** What a backup calls the store. */
  public static final String NAME = "routing.sqlite";

  private final StoreFile file;

  public RoutingBackup(Path project) {
    this.file = StoreFile.of(project);
  }

  public boolean hasStore() {
    return Files.exists(file.path());
  }

  /** Copies the store as of one moment into an empty file. A server may go on writing it. */
  public void copyTo(Path copy) {
    var settings = new SQLiteConfig();
    settings.resetOpenMode(SQLiteOpenMode.CREATE);
    try (Sql sql = new Sql(settings.createConnection("jdbc:sqlite:" + file.path().toUri()))) {
      sql.update("VACUUM INTO ?", copy.toString());
    } catch (SQLException failure) {
      throw file.unusable(failure);
    }
  }

  /** Gives the project the backup's store. It must have none. */
  public void restoreFrom(BackupFile backup) throws IOException {
    try (Draft draft = new Draft(file.path())) {
      draft.createPrivately();
      try (OutputStream out = Files.newOutputStream(draft.path())) {
        backup.extract(NAME, out);
      }
      // SQLite would play the log of a store that is gone into this one.
      Files.deleteIfExists(file.path().resolveSibling(NAME + "-wal"));
      Files.deleteIfExists(file.path().resolveSibling(NAME + "-shm"));
      draft.commit();
    }
  }

  /** Takes back {@link #restoreFrom}. */
  public void remove() throws IOException {
    Files.delete(file.path());
  }
}
