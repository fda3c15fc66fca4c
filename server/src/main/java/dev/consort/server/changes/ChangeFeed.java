package dev.consort.server.changes;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.Version;
import dev.consort.server.http.EventId;
import dev.consort.server.http.EventStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Takes each version's diff from the database, which holds it only until the next version. */
final class ChangeFeed implements Project.Listener, AutoCloseable {
  private static final long KEPT_BYTES = 16 << 20;
  private static final long POLL_MILLIS = 200;

  private final Project project;
  private final Consumer<Throwable> failures;
  private final RecentDiffs recent = new RecentDiffs(KEPT_BYTES);
  private final Set<EventStream> subscribers = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
  private final Object historyTurn = new Object();
  private Program program = Program.EMPTY;
  private boolean isClosed;

  ChangeFeed(Project project, Consumer<Throwable> failures) {
    this.project = project;
    this.failures = failures;
    project.listen(this);
    poll();
    if (!project.settings().isInProcess()) {
      var unused =
          poller.scheduleWithFixedDelay(
              this::pollIfReachable, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** The diffs up to the latest version, which a client may have read before this hears of it. */
  RecentDiffs recent() {
    poll();
    return recent;
  }

  /** For one subscriber. */
  EarlierDiffs earlier() {
    return new EarlierDiffs(project.history(), historyTurn);
  }

  /** The streams to wake for each new version. */
  Set<EventStream> subscribers() {
    return subscribers;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  public synchronized void committed(Report report, Snapshot snapshot) {
    if (snapshot.version() > recent.latest().number()) {
      // A report leaves out the relations that an edit removed.
      boolean isWhole = snapshot.version() == report.version() && snapshot.program() == program;
      try {
        add(snapshot, isWhole ? report.touched() : logged(snapshot));
      } catch (RuntimeException | OutOfMemoryError failure) {
        // The write has succeeded. Subscribers will be told that they have missed it.
        failures.accept(failure);
      }
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    project.stopListening(this);
    poller.shutdown();
  }

  private synchronized void poll() {
    if (isClosed) {
      return;
    }
    try (Snapshot snapshot = project.snapshot()) {
      if (!EventId.of(snapshot).equals(recent.latest())) {
        add(snapshot, logged(snapshot));
      }
    }
  }

  private void pollIfReachable() {
    try {
      poll();
    } catch (ConsortException unreachable) {
      // Every request says so, and the next poll tries again.
    }
  }

  private void add(Snapshot snapshot, List<RelationReport> relations) {
    boolean isPurge =
        relations.isEmpty()
            && snapshot.latest().filter(entry -> entry.command().equals(Version.PURGE)).isPresent();
    recent.add(Diff.read(snapshot, relations), isPurge);
    program = snapshot.program();
    subscribers.forEach(EventStream::wake);
  }

  private static List<RelationReport> logged(Snapshot snapshot) {
    return snapshot.latest().map(Version::relations).orElse(List.of());
  }
}
