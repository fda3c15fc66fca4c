package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.sources.TableSource;
import dev.consort.project.sync.DatabaseLink;
import dev.consort.project.sync.Vigil;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Applies the changes of replicated and trigger-captured tables as they commit, until it is closed.
 * It has one thread for each database, and keeps up with edits of the program. What fails is left
 * stalled, and is tried again.
 */
public final class TableFollower implements AutoCloseable {
  private static final long PAUSE_MILLIS = 200;

  /** A snapshot is dear, so the changes of a busy table are left to gather between two. */
  private static final long LEAST_MILLIS_BETWEEN_SNAPSHOTS = 50;

  private final Following following;
  private final SourceCommands loading;
  private final Store store;
  private final WriteOptions options;
  private final Consumer<Throwable> failures;
  private final Project.Listener edits = (report, snapshot) -> follow(snapshot.program());
  private final Map<String, Database> databases = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private Program followed = Program.EMPTY;

  TableFollower(
      Following following,
      SourceCommands loading,
      Store store,
      WriteOptions options,
      Consumer<Throwable> failures) {
    this.following = following;
    this.loading = loading;
    this.store = store;
    this.options = options;
    this.failures = failures;
    try (Store.Turn unused = store.takeTurn()) {
      store.listeners().add(edits);
      follow(store.reading(Catalog::program));
    }
  }

  /** Waits for the writes that are under way, and frees the slots. */
  @Override
  public void close() {
    try (Store.Turn unused = store.takeTurn()) {
      store.listeners().remove(edits);
      closed.countDown();
    }
    databases.values().forEach(database -> database.running.join());
    try (Store.Turn unused = store.takeTurn()) {
      store.followed().stopAll();
    }
  }

  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  private void follow(Program program) {
    if (program == followed) {
      return;
    }
    followed = program;
    Map<String, List<Relation>> captured = new HashMap<>();
    for (TableSource source : TableSource.of(program)) {
      if (source.isCaptured()) {
        captured
            .computeIfAbsent(source.database(), unused -> new ArrayList<>())
            .add(source.relation());
      }
    }
    databases.forEach(
        (name, database) -> database.sources = captured.getOrDefault(name, List.of()));
    captured.forEach(
        (name, sources) -> databases.computeIfAbsent(name, unused -> new Database(name, sources)));
  }

  /** The thread of one database. It idles while that has no captured table. */
  private final class Database {
    private final DatabaseLink link;
    private final CompletableFuture<Void> running;
    private volatile List<Relation> sources;
    private String lastFailure = "";

    Database(String name, List<Relation> sources) {
      this.link = store.followed().follow(name);
      this.sources = sources;
      this.running =
          CompletableFuture.runAsync(this::run, work -> new Thread(work, "tables").start());
    }

    private void run() {
      try {
        long pause = 0;
        while (!closed.await(pause, TimeUnit.MILLISECONDS)) {
          pause = attempt();
        }
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
    }

    private long attempt() {
      try {
        long pause = step();
        lastFailure = "";
        return pause;
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
        // A stall is reported with the status.
        if (!(failure instanceof ConsortException && isStalled())
            && !lastFailure.equals(failure.toString())) {
          failures.accept(failure);
        }
        lastFailure = failure.toString();
        return PAUSE_MILLIS;
      }
    }

    /** Gives the pause before the next. */
    private long step() {
      if (sources.isEmpty()) {
        release();
        return PAUSE_MILLIS;
      }
      if (isStalled()) {
        following.catchUp(options);
        return isStalled() ? PAUSE_MILLIS : 0;
      }
      Vigil.Finding finding = link.vigil().map(Vigil::await).orElseGet(Vigil.Upheaval::new);
      if (finding instanceof Vigil.Calm) {
        return 0;
      }
      List<Relation> asked = sources;
      SourceCommands.Stages refresh = SourceCommands.refreshing(options);
      loading.follow(
          source -> asked.stream().anyMatch(each -> each.name().equals(source.name())),
          options,
          (updates, catalog, access) -> {
            if (finding instanceof Vigil.Sighting sighting) {
              access.tables().settleFor(sighting);
            }
            return refresh.run(updates, catalog, access);
          });
      return finding instanceof Vigil.Sighting ? 0 : LEAST_MILLIS_BETWEEN_SNAPSHOTS;
    }

    private boolean isStalled() {
      return sources.stream().anyMatch(store.freshness()::isStalled);
    }

    private void release() {
      if (link.vigil().isPresent()) {
        try (Store.Turn unused = store.takeTurn()) {
          link.close();
        }
      }
    }
  }
}
