package dev.consort.engine.spark;

import dev.consort.algebra.Type;
import dev.consort.engine.spark.cluster.Cluster;
import dev.consort.engine.spark.cluster.Frames;
import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.cluster.Sessions;
import dev.consort.engine.spark.scalars.SparkScalars;
import dev.consort.engine.spark.scalars.SparkTypes;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.TableShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL over named rows. A result is held or written to files before anything reads it, so no
 * plan's lineage reaches past one step, and a lost executor costs at most that step.
 */
final class Jobs {

  private final Supplier<Cluster> cluster;
  private final ScratchSpace workspace;
  private Consumer<String> trace = statement -> {};

  Jobs(Supplier<Cluster> cluster, ScratchSpace workspace) {
    this.cluster = cluster;
    this.workspace = workspace;
  }

  /** How SQL refers to the rows of a name. */
  static String reference(String name) {
    return Sessions.ROWS_OF + "(" + SparkScalars.quote(name) + ")";
  }

  void trace(Consumer<String> listener) {
    trace = listener;
  }

  TableRows compute(String sql, TableShape shape, Map<String, TableRows> inputs) {
    trace.accept(sql);
    String typed = typed(sql, shape);
    if (isSmall(sql, inputs) && workspace.heldRows() > 0) {
      List<@Nullable Object[]> first =
          Frames.first(frame(true, typed, inputs), workspace.heldRows() + 1);
      if (first.size() <= workspace.heldRows()) {
        return workspace.settle(TableRows.holding(shape, first));
      }
    }
    return workspace.settle(write(frame(false, typed, inputs), shape, workspace.newFolder()));
  }

  void stream(
      String sql,
      TableShape shape,
      Map<String, TableRows> inputs,
      Consumer<@Nullable Object[]> rows) {
    Frames.stream(Guard.call(() -> frame(isSmall(sql, inputs), typed(sql, shape), inputs)), rows);
  }

  /** The same rows in new files of a folder. */
  TableRows copy(TableRows rows, boolean asOneFile, String folder) {
    Dataset<Row> frame = Frames.of(cluster.get().sessions().of(false), rows);
    return write(asOneFile ? frame.coalesce(1) : frame, rows.shape(), folder);
  }

  /**
   * The held rows of a table, and its files in which a row, {@code a0}, meets a key, {@code a1}.
   */
  TableRows meeting(TableRows table, TableRows keys, String match) {
    String sql =
        "SELECT DISTINCT a0.%s FROM %s a0 SEMI JOIN %s a1 ON %s"
            .formatted(Frames.FILE, reference("table"), reference("keys"), match);
    trace.accept(sql);
    Sessions sessions = cluster.get().sessions();
    LogicalPlan named = Frames.withFileNames(sessions.of(false), table).queryExecution().analyzed();
    Set<String> files =
        sessions
            .query(false, sql, Map.of("table", named, "keys", plan(false, keys)))
            .collectAsList()
            .stream()
            .map(row -> row.getString(0))
            .collect(Collectors.toSet());
    return table.keeping(
        file -> files.contains(file.location().substring(file.location().lastIndexOf('/') + 1)));
  }

  private TableRows write(Dataset<Row> frame, TableShape shape, String folder) {
    Frames.write(frame, shape, folder);
    return Guard.call(() -> workspace.warehouse().describe(folder, shape));
  }

  /**
   * Small queries are interpreted. There Spark's aggregates let the next row overwrite a collated
   * text that they keep, so a query over intervals never counts as small.
   */
  private boolean isSmall(String sql, Map<String, TableRows> inputs) {
    return !SparkScalars.makesIntervals(sql)
        && inputs.values().stream()
            .allMatch(
                rows -> workspace.isFew(rows) && !rows.shape().types().contains(Type.INTERVAL));
  }

  private Dataset<Row> frame(boolean fewRows, String sql, Map<String, TableRows> inputs) {
    Map<String, LogicalPlan> plans = new HashMap<>();
    inputs.forEach((name, rows) -> plans.put(name, plan(fewRows, rows)));
    return cluster.get().sessions().query(fewRows, sql, plans);
  }

  private LogicalPlan plan(boolean fewRows, TableRows rows) {
    Dataset<Row> frame =
        Frames.of(
            cluster.get().sessions().of(fewRows),
            workspace.isFew(rows) ? workspace.hold(rows) : rows);
    return (fewRows ? frame.coalesce(1) : frame).queryExecution().analyzed();
  }

  private static String typed(String sql, TableShape shape) {
    return IntStream.range(0, shape.width())
        .mapToObj(
            column ->
                SparkTypes.cast(shape.name(column), shape.type(column))
                    + " AS "
                    + shape.name(column))
        .collect(Collectors.joining(", ", "SELECT ", " FROM (" + sql + ") s"));
  }
}
