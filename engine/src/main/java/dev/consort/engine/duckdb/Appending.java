package dev.consort.engine.duckdb;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.sql.Statements;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Inserts one batch of rows on a thread of its own while the caller reads the next. */
final class Appending implements AutoCloseable {
  private final Statements statements;
  private final String table;
  private final List<Type> types;

  /** It starts with the first full batch, so a few rows need none. */
  private final ExecutorService thread = Executors.newSingleThreadExecutor();

  private CompletableFuture<?> underWay = CompletableFuture.completedFuture(true);
  private RowBatch batch;
  private long count;

  private Appending(Statements statements, String table, List<Type> types) {
    this.statements = statements;
    this.table = table;
    this.types = types;
    batch = new RowBatch(types);
  }

  /** Adds what {@code rows} gives its sink to a table, and returns the number of rows. */
  static long load(
      Statements statements,
      String table,
      List<Type> types,
      Consumer<Consumer<@Nullable Object[]>> rows) {
    try (var appending = new Appending(statements, table, types)) {
      rows.accept(appending::add);
      appending.await();
      BatchFunction.insert(statements, table, appending.batch);
      return appending.count;
    }
  }

  private void add(@Nullable Object[] row) {
    batch.add(row);
    count++;
    if (batch.isFull()) {
      Cancellation.current().check();
      RowBatch full = batch;
      batch = new RowBatch(types);
      await();
      underWay =
          CompletableFuture.runAsync(() -> BatchFunction.insert(statements, table, full), thread);
    }
  }

  @Override
  public void close() {
    thread.shutdown();
    await();
  }

  private void await() {
    try {
      underWay.join();
    } catch (CompletionException failed) {
      // A new exception each time, as closing may meet the failure that is already being thrown.
      throw failed.getCause() instanceof ConsortException cause
          ? new ConsortException(cause.problems(), cause)
          : new IllegalStateException(failed.getCause());
    }
  }
}
