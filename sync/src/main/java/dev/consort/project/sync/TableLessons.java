package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.replication.StreamPosition;
import dev.consort.engine.tables.StaleSnapshot;
import dev.consort.project.sources.TableSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What the earlier attempts of one command have found out about its tables, or done to them. */
final class TableLessons {
  /** The attempt must end, so that something can be prepared outside its transaction. */
  static final class StartOver extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartOver() {
      super("a captured table, its triggers or its publication keep being altered");
    }
  }

  /**
   * A position that any later snapshot can complete, for as long as the tables are published so.
   */
  record Origin(List<String> coverages, StreamPosition position) {}

  private final Map<String, Set<Integer>> misfitting = new HashMap<>();
  private final Map<String, Origin> origins = new HashMap<>();
  private final Map<String, ConsortException> failures = new HashMap<>();

  /** The unread columns of a source that have turned out to hold misfits. It may be added to. */
  Set<Integer> misfitting(TableSource source) {
    return misfitting.computeIfAbsent(source.relation().node(), unused -> new TreeSet<>());
  }

  Optional<Origin> origin(String database) {
    return Optional.ofNullable(origins.get(database));
  }

  void recordOrigin(String database, Origin origin) {
    origins.put(database, origin);
  }

  /** Prepares something. A failure is kept for the next attempt, which knows what it may stall. */
  void preparing(String database, Runnable work) {
    try {
      work.run();
    } catch (ConsortException failure) {
      failures.put(database, failure);
    } catch (StaleSnapshot replacedMeanwhile) {
      // The next attempt finds the work undone, and comes back.
    }
  }

  void requirePrepared(String database) {
    ConsortException failure = failures.get(database);
    if (failure != null) {
      throw failure;
    }
  }
}
