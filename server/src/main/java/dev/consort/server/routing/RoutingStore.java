package dev.consort.server.routing;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Transactions on the {@link StoreFile}. One thread writes, and all that waits for it shares one
 * flush to disk. Reads have their own connection, and see only what is committed.
 */
final class RoutingStore implements AutoCloseable {
  interface Work<T> {
    T run(Sql sql) throws SQLException;
  }

  private record Write<T>(Work<T> work, CompletableFuture<T> done) {
    /** Does the work, and gives what announces its result. */
    Runnable run(Sql sql) throws SQLException {
      T result = work.run(sql);
      return () -> done.complete(result);
    }
  }

  private static final int LARGEST_GROUP = 256;

  private final StoreFile file;
  private final Sql writer;
  private final Sql reader;
  private final Queue<Write<?>> waiting = new ConcurrentLinkedQueue<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor(Daemons.named("store"));

  RoutingStore(StoreFile file) {
    this.file = file;
    writer = file.connect();
    reader = file.connect();
  }

  <T> T read(Work<T> work) {
    synchronized (reader) {
      try {
        return work.run(reader);
      } catch (SQLException failure) {
        reader.recover(failure);
        throw file.unusable(failure);
      }
    }
  }

  /** Returns once the work is durable. Work that throws has changed nothing. */
  <T> T write(Work<T> work) {
    try {
      return writeSoon(work).join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }

  /** The work may be run twice, so it must change nothing but the store. */
  <T> CompletableFuture<T> writeSoon(Work<T> work) {
    var write = new Write<>(work, new CompletableFuture<T>());
    waiting.add(write);
    thread.execute(this::commitWaiting);
    return write.done();
  }

  private void commitWaiting() {
    List<Write<?>> group = new ArrayList<>();
    while (group.size() < LARGEST_GROUP && !waiting.isEmpty()) {
      group.add(waiting.remove());
    }
    if (!group.isEmpty()) {
      commit(group);
    }
  }

  private void commit(List<Write<?>> group) {
    List<Runnable> announcements = new ArrayList<>();
    try {
      writer.update("BEGIN IMMEDIATE");
      for (Write<?> write : group) {
        announcements.add(write.run(writer));
      }
      writer.update("COMMIT");
    } catch (SQLException | RuntimeException | OutOfMemoryError failure) {
      writer.recover(failure);
      if (group.size() > 1) {
        // One at a time, so that only the write at fault fails.
        group.forEach(write -> commit(List.of(write)));
      } else {
        var done = group.get(0).done();
        done.completeExceptionally(
            failure instanceof SQLException sql ? file.unusable(sql) : failure);
      }
      return;
    }
    announcements.forEach(Runnable::run);
  }

  /** Finishes the writes that were asked for. */
  @Override
  public void close() {
    Daemons.finish(thread);
    synchronized (reader) {
      try (writer) {
        reader.close();
      } catch (SQLException failure) {
        throw file.unusable(failure);
      }
    }
  }
}
