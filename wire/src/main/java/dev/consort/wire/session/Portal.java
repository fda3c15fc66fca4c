package dev.consort.wire.session;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.wire.execution.PreparedSql;
import dev.consort.wire.execution.ReadyStatement;
import dev.consort.wire.protocol.ClientMessage.Formats;
import dev.consort.wire.types.ResultColumn;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters' values, or a cursor: and the rows that are left of either. */
final class Portal implements AutoCloseable {
  private final PreparedSql statement;
  private final Formats formats;
  private final Supplier<ReadyStatement> compiler;
  private ReadyStatement work;
  private @Nullable RowSpool rows;
  private @Nullable String tag;
  private boolean isHeld;

  Portal(PreparedSql statement, Formats formats, Supplier<ReadyStatement> compiler) {
    this.statement = statement;
    this.formats = formats;
    this.compiler = compiler;
    this.work = compiler.get();
  }

  PreparedSql statement() {
    return statement;
  }

  Formats formats() {
    return formats;
  }

  List<ResultColumn> columns() {
    return work.columns();
  }

  /** Whether it outlasts its transaction. */
  boolean isHeld() {
    return isHeld;
  }

  void hold() {
    isHeld = true;
  }

  boolean hasRun() {
    return tag != null;
  }

  String tag() {
    return Objects.requireNonNull(tag);
  }

  /** For a transaction that has moved on to another program. */
  void recompile() {
    work = compiler.get();
  }

  void run(boolean isAlone, Consumer<@Nullable String[]> sink) {
    tag = work.runner().run(isAlone, sink);
  }

  /** Runs it, and keeps its rows for {@link #fetch}. */
  void spool(boolean isAlone) {
    rows = new RowSpool(columns().size());
    run(isAlone, rows);
  }

  /** Gives up to so many of the rows that are left, and their number. */
  long fetch(long most, Consumer<@Nullable String[]> sink) {
    long count = 0;
    for (; rows != null && count < most && rows.hasMore(); count++) {
      Cancellation.current().check();
      sink.accept(rows.take());
    }
    return count;
  }

  boolean hasMore() {
    return rows != null && rows.hasMore();
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
    }
  }
}
