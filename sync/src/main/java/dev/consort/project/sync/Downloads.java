package dev.consort.project.sync;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.catalog.LoadedParts;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The files of one command's URL sources. A server may stall, so they are fetched while the command
 * has no transaction, no turn to write and no lock on a table. Which URLs there are is known only
 * inside a transaction. So the first attempt ends as soon as it knows, and the next has the files.
 */
public final class Downloads implements AutoCloseable {
  private static final class Needed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** With what the source last loaded, so that it is asked for again if another writer loads it. */
  private record Request(String source, String location, Optional<LoadedParts.Loaded> last) {}

  private final Map<Request, SourceFile> requested = new HashMap<>();

  /** Each with the stamp that it last had, which makes its request conditional. */
  private final Map<SourceFile, String> unfetched = new LinkedHashMap<>();

  /** The next attempt is given these, since only it can tell whose they are. */
  private final Map<SourceFile, ConsortException> failures = new HashMap<>();

  /** Fetches the files if an attempt ended for want of them, and says whether it did. */
  public boolean fetchAfter(RuntimeException failure) {
    if (!(failure instanceof Needed)) {
      return false;
    }
    unfetched.forEach(this::fetch);
    unfetched.clear();
    return true;
  }

  /** The file of a URL, which may be used only after {@link #requireFetched}. */
  SourceFile request(
      Path folder, String source, SourceFeed.External feed, Optional<LoadedParts> loaded) {
    SourceFile known =
        requested.computeIfAbsent(
            new Request(source, feed.location(), loaded.map(old -> old.parts().get(0))),
            request -> {
              SourceFile file = FileSources.list(folder, feed).get(0);
              unfetched.put(
                  file,
                  request
                      .last()
                      .filter(old -> old.name().equals(file.name()))
                      .map(LoadedParts.Loaded::stamp)
                      .orElse(""));
              return file;
            });
    ConsortException failure = failures.get(known);
    if (failure != null) {
      throw failure;
    }
    return known;
  }

  void requireFetched() {
    if (!unfetched.isEmpty()) {
      throw new Needed();
    }
  }

  @Override
  public void close() {
    requested.values().forEach(SourceFile::release);
  }

  private void fetch(SourceFile file, String stamp) {
    try {
      file.stampSince(stamp);
    } catch (ConsortException failure) {
      Cancellation.current().check();
      failures.put(file, failure);
    }
  }
}
