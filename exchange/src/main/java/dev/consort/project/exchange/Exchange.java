package dev.consort.project.exchange;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where peers publish. It only ever grows, by whole publications numbered from 1. */
public interface Exchange extends AutoCloseable {
  /** The number of a peer's last publication, or 0. */
  long latest(String peer);

  /**
   * Copies one file of a publication. Returns false if it is missing or has more than so many
   * bytes.
   */
  boolean fetch(String peer, long number, String name, long mostBytes, Path target)
      throws IOException;

  /** Adds the files as one publication, all or none. Returns false if that number is taken. */
  boolean add(String peer, long number, List<Path> files) throws IOException;

  /** Lets just the readers that the settings name read what a peer has published. */
  default void admitReaders(String peer) {}

  @Override
  void close();

  static Exchange open(Path project, Settings settings) {
    String location = settings.exchange();
    if (PostgresUrl.isOne(location)) {
      return new PostgresExchange(
          new PostgresUrl(location, System.getenv()), settings.exchangeReaders());
    }
    if (location.isEmpty() || location.contains("://")) {
      throw Problem.of(
              Problem.Category.SETTINGS,
              location.isEmpty()
                  ? "this project has no `exchange`"
                  : "`exchange` must be a folder or a postgresql:// URL")
          .at(Place.of(Settings.FILE))
          .withHelp("name the place where peers publish, as in `exchange = \"../exchange\"`")
          .exception();
    }
    if (!settings.exchangeReaders().isEmpty()) {
      throw Problem.of(
              Problem.Category.SETTINGS, "`exchange_readers` cannot keep anyone out of a folder")
          .at(Place.of(Settings.FILE))
          .withHelp("remove that setting, and set the folder's permissions")
          .exception();
    }
    return new FolderExchange(project.resolve(location));
  }
}
