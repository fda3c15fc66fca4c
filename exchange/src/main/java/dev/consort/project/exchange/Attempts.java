package dev.consort.project.exchange;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.catalog.Published;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The publications that a project has begun and not committed. The exchange takes one before the
 * database commits, so a publisher that was cut off in between finds its own attempt there.
 */
record Attempts(Path file) {
  static Attempts of(Path project) {
    return new Attempts(project.resolve(".consort").resolve("publish.attempt"));
  }

  void add(String attempt) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        attempt + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND,
        StandardOpenOption.SYNC);
  }

  void clear() throws IOException {
    Files.delete(file);
  }

  /** Fails unless what follows the last committed publication is this project's own work. */
  void requireOwn(String self, PeerHistory history, Published last) {
    if (!history.holds(last.number(), last.digest())) {
      throw rival("the exchange no longer holds this project's publication " + last.number());
    }
    if (!includes(history.manifest(history.latest()).attempt())) {
      throw rival(
          "the exchange holds %s's publication %s, which this project did not make"
              .formatted(self, history.latest()));
    }
  }

  static ConsortException rival(String message) {
    return Problem.of(Problem.Category.DATA_LOSS, message)
        .withHelp(
            "check `name` and `exchange`; if this project is to take the name over, `consort publish --adopt` publishes all its rows after what is there")
        .exception();
  }

  private boolean includes(String attempt) {
    try {
      // A full disk may have cut a line short, so that the next one continues it.
      return !attempt.isEmpty()
          && Files.exists(file)
          && Files.readString(file).contains(attempt + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
