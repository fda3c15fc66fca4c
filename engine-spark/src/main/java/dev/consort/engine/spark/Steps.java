package dev.consort.engine.spark;

import static java.util.Objects.requireNonNull;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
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
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Runs a plan's steps. Files never change, so removing rows rewrites those files that hold any. */
final class Steps {
  private static final String TARGET = "target";
  private static final String KEYS = "keys";

  private final Dialect dialect;
  private final QuerySql queries;
  private final Tables tables;
  private final Jobs jobs;
  private final ScratchSpace workspace;
  private final Map<Table, Measured> measured = new HashMap<>();

  private record Measured(TableRows rows, Delta delta) {}

  Steps(Dialect dialect, Tables tables, Jobs jobs, ScratchSpace workspace) {
    this.dialect = dialect;
    this.queries = new QuerySql(dialect);
    this.tables = tables;
    this.jobs = jobs;
    this.workspace = workspace;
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
      rewrite(remove.target(), remove.keys(), remove.match(), this::unmatched);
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
      List<Expr> match = new ArrayList<>(apply.match());
      match.add(Expr.test(Function.LESS, Expr.Field.tally(1), Expr.of(0)));
      rewrite(
          apply.bag(),
          apply.change(),
          match,
          on -> unmatched(on) + " UNION ALL " + spared(apply, bag, on));
    }
    if (delta.inserted() > 0) {
      append(apply.bag(), gained(tables.get(apply.change()), delta, bag));
    }
  }

  private String unmatched(String match) {
    return "SELECT a0.* FROM %s a0 ANTI JOIN %s a1 ON %s"
        .formatted(Jobs.reference(TARGET), Jobs.reference(KEYS), match);
  }

  /** The copies that remain of the rows that lose some. */
  private static String spared(Step.Apply apply, TableShape bag, String match) {
    String numbered =
        "SELECT a0.*, a1.w AS lost, row_number() OVER (PARTITION BY %s ORDER BY a1.w) AS copy FROM %s a0 JOIN %s a1 ON %s"
            .formatted(
                Select.columns(apply.types().size()).replace("c", "a1.c"),
                Jobs.reference(TARGET),
                Jobs.reference(KEYS),
                match);
    return "SELECT %s FROM (%s) s WHERE copy > -lost"
        .formatted(String.join(", ", bag.names()), numbered);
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

  /** Replaces the part of a table that matches some keys by what a query keeps of it. */
  private void rewrite(Table table, Table keyTable, List<Expr> match, UnaryOperator<String> kept) {
    if (tables.count(table) == 0 || tables.count(keyTable) == 0) {
      return;
    }
    TableRows rows = tables.get(table);
    TableRows keys = tables.get(keyTable);
    String on = dialect.scalars().all(match);
    TableRows affected = FilePruning.matching(rows, keys, match);
    if (affected.files().size() > 1 && !workspace.isFew(affected)) {
      affected = jobs.meeting(affected, keys, on);
    }
    if (affected.count() > 0) {
      TableRows left =
          jobs.compute(kept.apply(on), rows.shape(), Map.of(TARGET, affected, KEYS, keys));
      if (left.count() < affected.count()) {
        tables.put(table, workspace.settle(rows.filesOutside(affected).plus(left)));
      }
    }
  }
}
