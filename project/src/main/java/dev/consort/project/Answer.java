package dev.consort.project;

import dev.consort.algebra.Column;
import dev.consort.algebra.plan.Query;
import dev.consort.project.pool.Result;
import dev.consort.project.pool.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The result of a query, which the database holds until this is closed. Closing feeds the pool. */
public final class Answer implements AutoCloseable {
  /** What a problem's place calls the query's text. */
  public static final String FILE = "<query>";

  private final Result result;
  private List<String> caveats = List.of();
  private boolean isClosed;

  Answer(Result result) {
    this.result = result;
  }

  /** How each result behind the answer was obtained. The last is the answer itself. */
  public List<Stage> stages() {
    return result.stages();
  }

  /** The version that it is of. */
  public long version() {
    return result.state().version();
  }

  /** As {@link Snapshot#mark}. */
  public long mark() {
    return result.state().mark();
  }

  /** As {@link Snapshot#caveats}. */
  public List<String> caveats() {
    return caveats;
  }

  Answer with(List<String> reasons) {
    caveats = List.copyOf(reasons);
    return this;
  }

  /** The stalled results that it read, and the stalled sources that it rests on. */
  public List<Status.Stalled> stalled() {
    return result.stalled();
  }

  public List<Column> columns() {
    return result.question().columns();
  }

  /** Streams the rows in the query's order. Ties, and a query with none, go by the columns. */
  public void rows(Consumer<List<@Nullable Object>> rows) {
    rows(Long.MAX_VALUE, rows);
  }

  /** The first of those. */
  public void rows(long limit, Consumer<List<@Nullable Object>> rows) {
    Query all = Query.rowsOf(result.rows(), result.question().answer().types());
    Query sorted = new Query.Sorted(all, result.question().order());
    result
        .transaction()
        .read(
            limit == Long.MAX_VALUE ? sorted : new Query.Limited(sorted, limit),
            row ->
                rows.accept(
                    Collections.unmodifiableList(
                        Arrays.asList(Arrays.copyOf(row, columns().size())))));
  }

  /** All rows at once, for an answer that fits in memory. */
  public List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows(rows::add);
    return rows;
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      result.closing().run();
    }
  }
}
