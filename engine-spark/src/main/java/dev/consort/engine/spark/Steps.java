package dev.consort.engine.spark;

import static java.util.Objects.requireNonNull;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.warehouse.Range;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.TableShape;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.QuerySql;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Runs a plan's steps. */
final class Steps {
  private static final String KEYS = "keys";

  private final QuerySql queries;
  private final Tables tables;
  private final Jobs jobs;
  private final ScratchSpace workspace;
  private final Removals removals;
  private final Map<Table, Measured> measured = new HashMap<>();

  private record Measured(TableRows rows, Delta delta) {}

  Steps(Dialect dialect, Tables tables, Jobs jobs, ScratchSpace workspace) {
    this.queries = new QuerySql(dialect);
    this.tables = tables;
    this.jobs = jobs;
    this.workspace = workspace;
    this.removals = new Removals(dialect, tables, jobs, workspace);
  }

  void perform(Step step) {
    if (step instanceof Step.Compute compute) {
      tables.put(
          compute.target(),
          adopted(compute).orElseGet(() -> rowsOf(compute.query(), shapeOf(compute.query()))));
    } else if (step instanceof Step.Append append) {
      TableShape shape =
          tables
              .find(append.target())
              .filter(rows -> rows.count() > 0)
              .map(TableRows::shape)
              .orElse(shapeOf(append.query()));
      append(append.target(), rowsOf(append.query(), shape));
    } else if (step instanceof Step.Remove remove) {
      removals.remove(remove);
    } else if (step instanceof Step.Take take) {
      take.apart().forEach(this::perform);
    } else if (step instanceof Step.Apply apply) {
      apply(apply);
    } else if (step instanceof Step.Replace replace) {
      tables
          .find(replace.source())
          .ifPresentOrElse(
              rows -> tables.put(replace.target(), rows), () -> tables.drop(replace.target()));
      tables.drop(replace.source());
    } else if (step instanceof Step.Drop drop) {
      tables.drop(drop.table());
    } else {
      throw new IllegalArgumentException("no job for " + step);
    }
  }

  void stream(Query query, Consumer<@Nullable Object[]> rows) {
    var inputs = new QueryTables(tables, query);
    Select select = Guard.call(() -> queries.select(query, inputs));
    if (!select.isEmpty()) {
      jobs.stream(select.sql(), shapeOf(query), inputs.in(select), rows);
    }
  }

  void append(Table table, TableRows more) {
    if (table.isScratch() && tables.count(table) == 0) {
      tables.put(table, workspace.settle(more));
    } else if (more.count() > 0) {
      tables.put(
          table,
          new Compaction(jobs, workspace).of(workspace.settle(tables.get(table).plus(more))));
    }
  }

  Delta measure(Table change) {
    if (tables.count(change) == 0) {
      return Delta.NONE;
    }
    TableRows rows = tables.get(change);
    return measured
        .compute(
            change,
            (same, last) ->
                last != null && last.rows().equals(rows)
                    ? last
                    : new Measured(rows, sumWeights(rows)))
        .delta();
  }

  static TableShape shapeOf(Query query) {
    return new TableShape(query.types(), query.hasTally());
  }

  /**
   * A plain copy of a scratch table takes its files, as long as only one lasting table has them.
   */
  private Optional<TableRows> adopted(Step.Compute compute) {
    if (compute.target().isScratch()
        || !(compute.query() instanceof Query.Sum sum)
        || sum.terms().size() != 1) {
      return Optional.empty();
    }
    return sum.terms()
        .get(0)
        .reads()
        .map(Atom.Read::table)
        .findFirst()
        .filter(
            source -> source.isScratch() && sum.equals(Query.talliedRowsOf(source, sum.types())))
        .flatMap(tables::find)
        .filter(rows -> rows.shape().equals(shapeOf(sum)) && !tables.keepsFilesOf(rows));
  }

  private TableRows rowsOf(Query query, TableShape shape) {
    var inputs = new QueryTables(tables, query);
    Select select = queries.select(query, inputs);
    String sql =
        shape.equals(shapeOf(query)) ? select.sql() : widened(select.sql(), shapeOf(query), shape);
    return select.isEmpty()
        ? TableRows.holding(shape, List.of())
        : jobs.compute(sql, shape, inputs.in(select));
  }

  /** A file whose weights are all the same need not be read. */
  private Delta sumWeights(TableRows change) {
    int tally = change.shape().types().size();
    List<Long> sums = new ArrayList<>();
    List<DataFile> mixed = new ArrayList<>();
    TableRows rows = workspace.settle(change);
    rows.held().forEach(row -> sums.add((Long) requireNonNull(row[tally])));
    for (DataFile file : rows.files()) {
      Range weights = Range.of(file, rows.shape(), tally);
      if (weights.low() instanceof Long weight && weight.equals(weights.high())) {
        sums.add(weight * file.recordCount());
      } else {
        mixed.add(file);
      }
    }
    if (!mixed.isEmpty()) {
      String sql =
          "SELECT sum(greatest(w, 0)) AS c0, sum(least(w, 0)) AS c1 FROM " + Jobs.reference(KEYS);
      jobs.stream(
          sql,
          TableShape.parse("int int"),
          Map.of(KEYS, TableRows.in(rows.shape(), mixed)),
          both -> Stream.of(both).forEach(sum -> sums.add((Long) sum)));
    }
    return new Delta(
        sums.stream().mapToLong(sum -> Math.max(0, sum)).sum(),
        sums.stream().mapToLong(sum -> Math.max(0, -sum)).sum());
  }

  private void apply(Step.Apply apply) {
    Delta delta = measure(apply.change());
    TableShape bag =
        tables.find(apply.bag()).map(TableRows::shape).orElse(new TableShape(apply.types(), false));
    if (delta.deleted() > 0) {
      removals.remove(apply, delta.deleted());
    }
    if (delta.inserted() > 0) {
      append(apply.bag(), gained(tables.get(apply.change()), delta, bag));
    }
  }

  /** Gives null to the columns of a table that some SQL lacks. */
  private static String widened(String sql, TableShape given, TableShape wanted) {
    return IntStream.range(0, wanted.width())
        .mapToObj(wanted::name)
        .map(name -> given.names().contains(name) ? name : "NULL AS " + name)
        .collect(Collectors.joining(", ", "SELECT ", " FROM (" + sql + ") s"));
  }

  private TableRows gained(TableRows change, Delta delta, TableShape shape) {
    int tally = change.shape().types().size();
    if (change.files().isEmpty() && delta.inserted() <= workspace.heldRows()) {
      List<@Nullable Object[]> copies = new ArrayList<>();
      for (@Nullable Object[] row : change.held()) {
        long weight = (Long) requireNonNull(row[tally]);
        copies.addAll(
            Collections.nCopies(
                (int) Math.max(0, weight),
                Arrays.copyOf(Arrays.copyOf(row, tally), shape.width())));
      }
      return TableRows.holding(shape, copies);
    }
    String positive = "SELECT * FROM " + Jobs.reference(KEYS) + " WHERE w > 0";
    String copies = queries.copies(Select.columns(tally), positive);
    return jobs.compute(
        widened(copies, new TableShape(change.shape().types(), false), shape),
        shape,
        Map.of(KEYS, change));
  }
}
