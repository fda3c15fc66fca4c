package dev.consort.server.watching;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.Status;
import dev.consort.project.WriteOptions;
import dev.consort.project.status.HealthWatch;
import dev.consort.project.status.StallProblems;
import dev.consort.project.sync.ProjectClock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Syncs and refreshes by itself, and tries again whatever is stalled. After a failure the last good
 * program goes on serving.
 */
public final class Watcher implements AutoCloseable {
  private static final long LEAST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  /** Looking at a large folder takes no more than about this fraction of a core. */
  private static final int PAUSE_PER_LOOK = 20;

  private static final long CATCH_UP_PAUSE = TimeUnit.SECONDS.toNanos(1);

  private final Supplier<Project> project;
  private final Consumer<Report> versions;
  private final Consumer<Throwable> failures;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Map<String, String> lastFailures = new HashMap<>();
  private CompletableFuture<?> running = CompletableFuture.completedFuture(null);
  private final HealthWatch health;
  private Project current;
  private volatile Program program;
  private volatile long version;
  private Map<String, String> synced = Map.of();
  private Map<String, String> seen = Map.of();

  private @Nullable FailedSync failedSync;
  private Instant tickedIn = Instant.EPOCH;

  /**
   * Does nothing until it is started.
   *
   * @param project gives the project under its settings as they now are
   * @param versions is told of each write that changes something, and of the first success after a
   *     failure
   * @param failures is told of each failure, unless it is the same as the last or the cause of a
   *     stall
   */
  public Watcher(
      Supplier<Project> project, Consumer<Report> versions, Consumer<Throwable> failures) {
    this.project = project;
    this.versions = versions;
    this.failures = failures;
    current = project.get();
    health = current.following().health();
    try (Snapshot snapshot = current.snapshot()) {
      see(snapshot);
    }
    current.listen((report, snapshot) -> see(snapshot));
  }

  /** Syncs now, before it is started. */
  public void sync() {
    syncAt(stamps());
  }

  public void start(boolean watchesFiles, @Nullable Duration refreshEvery) {
    running =
        CompletableFuture.runAsync(
            () -> run(watchesFiles, refreshEvery), work -> new Thread(work, "watcher").start());
  }

  /** Waits for a write that is under way. */
  @Override
  public void close() {
    closed.countDown();
    running.join();
  }

  private void see(Snapshot latest) {
    program = latest.program();
    version = latest.version();
  }

  private void run(boolean watchesFiles, @Nullable Duration refreshEvery) {
    long refreshed = System.nanoTime();
    long caughtUp = refreshed - CATCH_UP_PAUSE;
    long pause = LEAST_PAUSE;
    try {
      while (!closed.await(pause, TimeUnit.NANOSECONDS)) {
        if (watchesFiles) {
          Instant lookedAt = Instant.now();
          long start = System.nanoTime();
          Map<String, String> now = stamps();
          pause = Math.max(LEAST_PAUSE, PAUSE_PER_LOOK * (System.nanoTime() - start));
          syncIfSaved(now);
          if (now.equals(synced) && failedSync == null) {
            current.following().confirmFiles(program, lookedAt);
          }
        }
        if (refreshEvery != null && System.nanoTime() - refreshed >= refreshEvery.toNanos()) {
          refresh();
          refreshed = System.nanoTime();
        }
        if (System.nanoTime() - caughtUp >= CATCH_UP_PAUSE) {
          tickIfDue();
          attempt("catch-up", () -> current.following().catchUp(WriteOptions.DEFAULT));
          caughtUp = System.nanoTime();
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** A file that is still being written is left until it has stayed the same for one pause. */
  private void syncIfSaved(Map<String, String> now) {
    if (now.equals(seen) && !now.equals(synced)) {
      syncAt(now);
    } else if (now.equals(seen)
        && failedSync != null
        && failedSync.isWorthRetrying(version, stalledNames())) {
      trySync();
    }
    seen = now;
  }

  /** A program that failed may be waiting for a file that the last good one never read. */
  private Map<String, String> stamps() {
    return SavedFiles.stamps(current, program, failedSync != null);
  }

  private void syncAt(Map<String, String> stamps) {
    synced = stamps;
    if (!trySync() && !program.relations().isEmpty()) {
      refresh();
    }
  }

  private Set<String> stalledNames() {
    return health.now().stalled().stream().map(Status.Stalled::name).collect(Collectors.toSet());
  }

  private boolean trySync() {
    return attempt("sync", () -> Optional.of(syncNotingFailure()));
  }

  private Report syncNotingFailure() {
    long start = System.nanoTime();
    long before = version;
    Set<String> stalled = stalledNames();
    failedSync = null;
    try {
      current = project.get();
      Report report = current.following().sync(WriteOptions.DEFAULT);
      health.recordFileFailure(List.of());
      return report;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      List<Problem> cause = StallProblems.of(failure);
      failedSync = FailedSync.of(cause, before, stalled, start);
      health.recordFileFailure(cause);
      throw failure;
    }
  }

  /** Moves the clock as each minute begins, so that a day begins on time too. */
  private void tickIfDue() {
    Instant now = Instant.now();
    Instant minute = now.truncatedTo(ChronoUnit.MINUTES);
    if (!minute.equals(tickedIn) && ProjectClock.isReadBy(program)) {
      tickedIn = minute;
      attempt(
          "tick",
          () ->
              Optional.of(
                      current.following().refresh(source -> false, WriteOptions.DEFAULT.at(now)))
                  .filter(
                      report ->
                          report.touched().stream()
                              .anyMatch(it -> it.inserted() + it.deleted() > 0)));
    }
  }

  private void refresh() {
    attempt(
        "refresh",
        () ->
            Optional.of(
                current
                    .following()
                    .refresh(source -> true, WriteOptions.DEFAULT.at(Instant.now()))));
  }

  private boolean attempt(String command, Supplier<Optional<Report>> write) {
    try {
      Optional<Report> report = write.get();
      boolean hasRecovered = lastFailures.remove(command) != null;
      report.filter(done -> hasRecovered || !done.touched().isEmpty()).ifPresent(versions);
      return true;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      String text = failure instanceof ConsortException ? failure.getMessage() : failure.toString();
      if (!lastFailures.containsValue(text) && !isCauseOfAStall(failure)) {
        failures.accept(failure);
      }
      lastFailures.put(command, text);
      return false;
    }
  }

  private boolean isCauseOfAStall(Throwable failure) {
    return failure instanceof ConsortException refused
        && health.now().stalled().stream()
            .anyMatch(each -> each.cause().equals(refused.problems()));
  }
}
