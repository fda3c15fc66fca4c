package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.sources.TableSource;
import dev.consort.project.status.Freshness;
import dev.consort.project.status.HealthWatch;
import dev.consort.project.sync.WaitingFiles;
import dev.consort.project.sync.WriteStages;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The writes that a server makes by itself. Where a command would fail for one source or one
 * definition, these leave it stalled and go on with the rest. A failed assertion still holds back
 * the whole version, and is thrown. {@link Project#status} tells of both.
 */
public final class Following {
  private final SourceCommands loading;
  private final Store store;
  private final TableWidening widening;

  Following(SourceCommands loading, Store store) {
    this.loading = loading;
    this.store = store;
    this.widening = new TableWidening(loading, store);
  }

  /** A refresh of some of the sources. */
  public Report refresh(Predicate<Relation> sources, WriteOptions options) {
    return loading.follow(sources, options, SourceCommands.refreshing(options));
  }

  /**
   * Begins to apply the changes of captured tables as they commit. A project has one such follower
   * at a time, which must be closed before it.
   *
   * @param failures is told of what goes wrong and is not the cause of a stall
   */
  public TableFollower tables(WriteOptions options, Consumer<Throwable> failures) {
    return new TableFollower(this, loading, store, options, failures);
  }

  /** A sync. If the program was edited it starts no stall, and fails instead. */
  public Report sync(WriteOptions options) {
    return loading.followSync(source -> true, options, loading.syncing(options));
  }

  /**
   * Tries again whatever is stalled and due for a try, takes on the wider columns that values call
   * for, and stores when the sources were last read. If there is nothing to do, it costs one small
   * read, or two with table sources.
   */
  public Optional<Report> catchUp(WriteOptions options) {
    Optional<Report> refreshed = Optional.empty();
    Catalog seen = observe();
    if (isCatchUpDue(seen)) {
      Set<String> stalled = health().stalls().sources().keySet();
      refreshed = Optional.of(refresh(source -> stalled.contains(source.node()), options));
    }
    Optional<Report> widened =
        TableSource.of(seen.program()).isEmpty() ? Optional.empty() : widening.attempt(options);
    return widened.isPresent() ? widened : refreshed;
  }

  /**
   * Brings the {@link #health} in line with the database, which another process may have written,
   * and says whether there is any catching up to do.
   */
  public boolean look() {
    return isCatchUpDue(observe());
  }

  private boolean isCatchUpDue(Catalog seen) {
    return WriteStages.isCatchUpDue(seen.program(), seen.state().stalls(), store.freshness());
  }

  /** Gives a catalog whose transaction has ended. */
  private Catalog observe() {
    try {
      Catalog seen = store.reading(catalog -> catalog);
      health().recordOutage(List.of());
      if (!seen.state().stalls().equals(health().stalls())) {
        try (Store.Turn unused = store.takeTurn()) {
          seen = store.reading(catalog -> catalog);
          health().observe(seen.program(), seen.state());
        }
      }
      return seen;
    } catch (ConsortException failure) {
      health().recordOutage(failure.problems());
      throw failure;
    }
  }

  /** Notes that the files of a program's sources were still as last read, at some time. */
  public void confirmFiles(Program program, Instant asOf) {
    Freshness freshness = store.freshness();
    program.relations().stream()
        .filter(
            source -> WaitingFiles.isLocal(program.feed(source)) && !freshness.isStalled(source))
        .forEach(source -> freshness.confirm(source, asOf));
  }

  /** What is wrong now, as this process knows without asking the database. */
  public HealthWatch health() {
    return store.freshness().health();
  }
}
