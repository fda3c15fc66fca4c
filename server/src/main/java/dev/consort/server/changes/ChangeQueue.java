package dev.consort.server.changes;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.GroupCommit;
import dev.consort.project.Submission;
import dev.consort.server.http.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Gathers the submissions that arrive during one commit, and hands them to the next. */
final class ChangeQueue implements AutoCloseable {
  /** The share of a commit's time for which the next may wait for company. */
  private static final int PATIENCE_DIVISOR = 3;

  private static final long MOST_PATIENCE = TimeUnit.MILLISECONDS.toNanos(20);

  private final GroupCommit commits;
  private final Lock lock = new ReentrantLock();
  private final Condition arrived = lock.newCondition();
  private final List<Submission> waiting = new ArrayList<>();
  private final CompletableFuture<Void> writer;
  private List<Submission> running = List.of();
  private Cancellation cancellation = new Cancellation();
  private boolean isClosed;

  ChangeQueue(GroupCommit commits) {
    this.commits = commits;
    writer = CompletableFuture.runAsync(this::write, work -> new Thread(work, "changes").start());
  }

  void add(Submission submission) {
    lock.lock();
    try {
      if (isClosed) {
        throw new Refusal(503, Problem.of(Problem.Category.BUSY, "the server is stopping"));
      }
      waiting.add(submission);
      arrived.signal();
    } finally {
      lock.unlock();
    }
  }

  /** Gives up a submission whose caller has left. One that has begun to commit still commits. */
  void withdraw(Submission submission) {
    lock.lock();
    try {
      waiting.remove(submission);
      if (submission.outcome().cancel(false) && running.contains(submission)) {
        cancellation.abandon();
      }
    } finally {
      lock.unlock();
    }
  }

  int size() {
    lock.lock();
    try {
      return waiting.size();
    } finally {
      lock.unlock();
    }
  }

  /** Commits what is waiting, and takes no more. */
  @Override
  public void close() {
    lock.lock();
    try {
      isClosed = true;
      arrived.signal();
    } finally {
      lock.unlock();
    }
    writer.join();
  }

  private void write() {
    for (List<Submission> group = take(1, 0); !group.isEmpty(); ) {
      long start = System.nanoTime();
      // Counted at the first answer, before any of the group's own callers can have come back.
      CompletableFuture<Integer> others = group.get(0).outcome().handle((done, failure) -> size());
      try {
        commit(group);
      } catch (RuntimeException | Error failure) {
        group.forEach(submission -> submission.outcome().completeExceptionally(failure));
      }
      // Callers that have just been answered tend to come straight back. Without a short wait for
      // them, they and those who wait now would take turns in groups of half the size.
      long patience = Math.min(MOST_PATIENCE, (System.nanoTime() - start) / PATIENCE_DIVISOR);
      group = take(group.size() + others.join(), patience);
    }
  }

  /** A withdrawal undoes its whole group, so the others in that begin again. */
  private void commit(List<Submission> group) {
    for (var wanted = begin(group); !wanted.isEmpty(); wanted = begin(group)) {
      try (var unused = cancellation.bind()) {
        commits.commit(wanted.stream().map(ChangeQueue::attempt).toList());
      }
    }
  }

  private List<Submission> begin(List<Submission> group) {
    lock.lock();
    try {
      cancellation = new Cancellation();
      running = group.stream().filter(each -> !each.outcome().isDone()).toList();
      return running;
    } finally {
      lock.unlock();
    }
  }

  /** A copy that passes on any outcome but having been stopped. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static Submission attempt(Submission whole) {
    var outcome = new CompletableFuture<Submission.Outcome>();
    outcome.whenComplete(
        (done, failure) -> {
          if (failure == null) {
            whole.outcome().complete(done);
          } else if (!Cancellation.isAbandonment(failure)) {
            whole.outcome().completeExceptionally(failure);
          }
        });
    return new Submission(whole.lines(), whole.bytes(), whole.key(), outcome);
  }

  /** All that waits, once that is as many as expected or patience has run out. */
  private List<Submission> take(int expected, long patience) {
    lock.lock();
    try {
      for (long left = patience; waiting.size() < expected && left > 0 && !isClosed; ) {
        left = arrived.awaitNanos(left);
      }
      while (waiting.isEmpty() && !isClosed) {
        arrived.await();
      }
      List<Submission> group = List.copyOf(waiting);
      waiting.clear();
      return group;
    } catch (InterruptedException unexpected) {
      throw new IllegalStateException(unexpected);
    } finally {
      lock.unlock();
    }
  }
}
