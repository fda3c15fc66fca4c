package dev.consort.server.watching;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Program;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Syncs and refreshes by itself. After a failure the last good program goes on serving. */
public final class Watcher implements AutoCloseable {
  private static final long LEAST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  /** Looking at a large folder takes no more than about this fraction of a core. */
  private static final int PAUSE_PER_LOOK = 20;

  private static final long RETRY_PAUSE = TimeUnit.SECONDS.toNanos(2);
  private static final Set<Problem.Category> PASSING =
      Set.of(Problem.Category.DATABASE, Problem.Category.BUSY);

  private final Supplier<Project> project;
  private final Consumer<Report> versions;
  private final Consumer<Throwable> failures;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Map<String, String> lastFailures = new HashMap<>();
  private CompletableFuture<?> running = CompletableFuture.completedFuture(null);
  private Project current;
  private volatile Program program;
  private Map<String, String> synced = Map.of();
  private Map<String, String> seen = Map.of();

  /** When the last sync failed, if that was the database's fault and no file's. */
  private OptionalLong outage = OptionalLong.empty();

  /**
   * Does nothing until it is started.
   *
   * @param project gives the project under its settings as they now are
   * @param versions is told of each write that changes something, and of the first success after a
   *     failure
   * @param failures is told of each failure, unless it is the same as the last
   */
  public Watcher(
      Supplier<Project> project, Consumer<Report> versions, Consumer<Throwable> failures) {
    this.project = project;
    this.versions = versions;
    this.failures = failures;
    current = project.get();
    try (Snapshot snapshot = current.snapshot()) {
      program = snapshot.program();
    }
    current.listen((report, snapshot) -> program = snapshot.program());
  }

  /** Syncs now, before it is started. */
  public void sync() {
    syncAt(stamps());
  }

  public void start(boolean watchesFiles, @Nullable Duration refreshEvery) {
    if (watchesFiles || refreshEvery != null) {
      running =
          CompletableFuture.runAsync(
              () -> run(watchesFiles, refreshEvery), work -> new Thread(work, "watcher").start());
    }
  }

  /** Waits for a write that is under way. */
  @Override
  public void close() {
    closed.countDown();
    running.join();
  }

  private void run(boolean watchesFiles, @Nullable Duration refreshEvery) {
    long refreshed = System.nanoTime();
    long pause = LEAST_PAUSE;
    try {
      while (!closed.await(pause, TimeUnit.NANOSECONDS)) {
        if (watchesFiles) {
          long start = System.nanoTime();
          Map<String, String> now = stamps();
          pause = Math.max(LEAST_PAUSE, PAUSE_PER_LOOK * (System.nanoTime() - start));
          syncIfSaved(now);
        }
        if (refreshEvery != null && System.nanoTime() - refreshed >= refreshEvery.toNanos()) {
          refresh();
          refreshed = System.nanoTime();
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** A file that is still being written is left until it has stayed the same for one pause. */
  private void syncIfSaved(Map<String, String> now) {
    boolean isRetryDue =
        outage.isPresent() && System.nanoTime() - outage.getAsLong() >= RETRY_PAUSE;
    if (now.equals(seen) && (isRetryDue || !now.equals(synced))) {
      syncAt(now);
    }
    seen = now;
  }

  /** A program that failed may be waiting for a file that the last good one never read. */
  private Map<String, String> stamps() {
    return SavedFiles.stamps(current, program, lastFailures.containsKey("sync"));
  }

  private void syncAt(Map<String, String> stamps) {
    synced = stamps;
    if (!attempt("sync", this::syncNotingOutage) && !program.relations().isEmpty()) {
      refresh();
    }
  }

  private Report syncNotingOutage() {
    outage = OptionalLong.empty();
    try {
      current = project.get();
      return current.sync();
    } catch (ConsortException failure) {
      if (PASSING.contains(failure.problems().get(0).category())) {
        outage = OptionalLong.of(System.nanoTime());
      }
      throw failure;
    }
  }

  private void refresh() {
    attempt("refresh", () -> current.refresh(WriteOptions.DEFAULT));
  }

  private boolean attempt(String command, Supplier<Report> write) {
    try {
      Report report = write.get();
      boolean hasRecovered = lastFailures.remove(command) != null;
      if (hasRecovered
          || report.relations().stream().anyMatch(each -> each.strategy() != Method.UNCHANGED)) {
        versions.accept(report);
      }
      return true;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      String text = failure instanceof ConsortException ? failure.getMessage() : failure.toString();
      if (!lastFailures.containsValue(text)) {
        failures.accept(failure);
      }
      lastFailures.put(command, text);
      return false;
    }
  }
}
