package dev.consort.engine.sql;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a transaction that are the same on every SQL engine. */
public abstract class SqlTransaction implements Transaction {
  /** So few rows are quicker to add up here than in the database. */
  private static final int MOST_NETTED = 2000;

  protected final Statements statements;
  protected final Storage storage;
  private final StepRunner runner;

  protected SqlTransaction(Dialect dialect, Storage storage, Statements statements) {
    this.statements = statements;
    this.storage = storage;
    this.runner = new StepRunner(dialect, storage, statements);
  }

  @Override
  public boolean run(List<Step> steps) {
    return runner.run(steps);
  }

  @Override
  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    runner.load(table, types, rows);
  }

  @Override
  public boolean tryWriteChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
    if (rows.size() > MOST_NETTED) {
      return false;
    }
    runner.writeChange(change, types, netted(rows, types.size()));
    return true;
  }

  /** Each row once, with the sum of its weights. Values that fit a column compare as in SQL. */
  private static List<@Nullable Object[]> netted(List<@Nullable Object[]> rows, int width) {
    Map<List<@Nullable Object>, Long> weights = new LinkedHashMap<>();
    for (@Nullable Object[] row : rows) {
      long weight = (Long) Objects.requireNonNull(row[width]);
      weights.merge(Arrays.asList(row).subList(0, width), weight, Long::sum);
    }
    List<@Nullable Object[]> netted = new ArrayList<>();
    weights.forEach(
        (values, weight) -> {
          if (weight != 0) {
            netted.add(Stream.concat(values.stream(), Stream.of(weight)).toArray());
          }
        });
    return netted;
  }

  @Override
  public OptionalLong tryApply(Step.Apply apply, Table removed) {
    return OptionalLong.of(runner.apply(apply, removed));
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    Select select = runner.select(query);
    if (!select.isEmpty()) {
      List<Type> types = new ArrayList<>(select.types());
      if (select.hasTally()) {
        types.add(Type.INT);
      }
      statements.query(select.sql(), types, rows);
    }
  }

  @Override
  public long count(Table table) {
    return runner
        .size(table)
        .orElseGet(
            () -> statements.integers("SELECT count(*) FROM " + storage.reference(table), 1)[0]);
  }

  @Override
  public Delta measure(Table change) {
    return runner.measure(change);
  }

  @Override
  public void trace(Consumer<String> listener) {
    statements.trace(listener);
  }

  /** The query behind a relation's public name: its declared columns and nothing else. */
  protected String publicRows(Relation relation) {
    String columns =
        IntStream.range(0, relation.columns().size())
            .mapToObj(
                column ->
                    Select.column(column)
                        + " AS "
                        + TableNames.quote(relation.columns().get(column).name()))
            .collect(Collectors.joining(", "));
    return "SELECT " + columns + " FROM " + storage.reference(Table.rows(relation.node()));
  }
}
