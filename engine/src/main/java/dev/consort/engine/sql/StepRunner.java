package dev.consort.engine.sql;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs steps as SQL. It remembers how many rows each gave, and so ends loops, and skips work on
 * empty tables, without asking the database.
 */
public final class StepRunner implements Scope {
  /** More rows are quicker to load than to spell out. */
  private static final int MOST_SPELT = 4;

  private final Dialect dialect;
  private final Storage storage;
  private final Statements statements;
  private final QuerySql queries;
  private final Map<Table, Long> sizes = new HashMap<>();

  /** The changes that have been measured since they were last written. */
  private final Map<Table, Delta> measured = new HashMap<>();

  public StepRunner(Dialect dialect, Storage storage, Statements statements) {
    this.dialect = dialect;
    this.storage = storage;
    this.statements = statements;
    this.queries = new QuerySql(dialect);
  }

  @Override
  public Optional<String> find(Table table) {
    boolean empty = table.isScratch() && size(table).orElseThrow() == 0;
    return empty ? Optional.empty() : Optional.of(storage.reference(table));
  }

  /** The table's rows, if this transaction has seen them all come. */
  OptionalLong size(Table table) {
    Long size = sizes.get(table);
    if (size != null) {
      return OptionalLong.of(size);
    }
    return table.isScratch() ? OptionalLong.of(0) : OptionalLong.empty();
  }

  @Override
  public boolean isEmpty(Table table) {
    return size(table).orElse(-1) == 0;
  }

  Delta measure(Table change) {
    return isEmpty(change) ? Delta.NONE : measured.computeIfAbsent(change, this::sumWeights);
  }

  private Delta sumWeights(Table change) {
    String sums =
        "SELECT CAST(sum(greatest(w, 0)) AS BIGINT), CAST(-sum(least(w, 0)) AS BIGINT) FROM ";
    long[] found = statements.integers(sums + storage.reference(change), 2);
    return new Delta(found[0], found[1]);
  }

  Select select(Query query) {
    return queries.select(query, this);
  }

  /** Returns false if a loop's bound ended the plan. */
  boolean run(List<Step> steps) {
    return new ControlFlow(table -> size(table).orElseThrow(), this::perform).run(steps);
  }

  private void perform(Step step) {
    if (step instanceof Step.Compute compute) {
      compute(compute.target(), select(compute.query()));
      measureByCount(compute);
    } else if (step instanceof Step.Append append) {
      append(append.target(), select(append.query()));
    } else if (step instanceof Step.Remove remove) {
      remove(remove);
    } else if (step instanceof Step.Take take) {
      take(take);
    } else if (step instanceof Step.Apply apply) {
      apply(apply, null);
    } else if (step instanceof Step.Replace replace) {
      storage.replace(replace.target(), replace.source());
      measured.remove(replace.target());
      measured.remove(replace.source());
      sizes.remove(replace.target());
      Optional.ofNullable(sizes.remove(replace.source()))
          .ifPresent(size -> sizes.put(replace.target(), size));
    } else if (step instanceof Step.Drop drop) {
      if (!drop.table().isScratch()) {
        storage.drop(drop.table());
      } else if (sizes.containsKey(drop.table())) {
        storage.release(drop.table(), size(drop.table()).orElseThrow());
      }
      sizes.remove(drop.table());
      measured.remove(drop.table());
    } else {
      throw new IllegalArgumentException("no SQL for " + step);
    }
  }

  void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    if (table.isScratch() && isEmpty(table)) {
      sizes.put(table, storage.fill(table, queries.nothing(types, false)));
    }
    grow(table, storage.load(table, types, rows));
  }

  void writeChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
    List<Type> tallied = Stream.concat(types.stream(), Stream.of(Type.INT)).toList();
    if (rows.size() <= MOST_SPELT) {
      List<Term> terms = rows.stream().map(row -> constant(row, tallied)).toList();
      compute(change, select(Query.tallied(types, terms)));
    } else {
      sizes.put(change, storage.fill(change, queries.nothing(types, true)));
      grow(change, storage.load(change, tallied, rows::forEach));
    }
    long inserted = 0;
    long deleted = 0;
    for (@Nullable Object[] row : rows) {
      long weight = (Long) Objects.requireNonNull(row[types.size()]);
      inserted += Math.max(weight, 0);
      deleted -= Math.min(weight, 0);
    }
    measured.put(change, new Delta(inserted, deleted));
  }

  private static Term constant(@Nullable Object[] row, List<Type> types) {
    List<Expr> head =
        IntStream.range(0, row.length)
            .<Expr>mapToObj(column -> new Expr.Literal(row[column], types.get(column)))
            .toList();
    return Term.of(List.of(), List.of(), head);
  }

  /** Where every tally is 1, or every one -1, the number of rows says all. */
  private void measureByCount(Step.Compute done) {
    if (done.query() instanceof Query.Sum sum
        && sum.form() == Query.Form.TALLIED
        && sum.terms().size() == 1) {
      Expr tally = sum.terms().get(0).head().get(sum.types().size());
      long rows = size(done.target()).orElseThrow();
      if (tally.equals(Expr.of(1))) {
        measured.put(done.target(), new Delta(rows, 0));
      } else if (tally.equals(Expr.of(-1))) {
        measured.put(done.target(), new Delta(0, rows));
      }
    }
  }

  private void compute(Table target, Select rows) {
    measured.remove(target);
    sizes.put(target, rows.isEmpty() && target.isScratch() ? 0 : storage.fill(target, rows));
  }

  private void append(Table target, Select rows) {
    if (target.isScratch() && isEmpty(target)) {
      compute(target, rows);
    } else if (!rows.isEmpty()) {
      grow(
          target,
          statements.execute(
              "INSERT INTO %s (%s) %s"
                  .formatted(storage.writable(target), rows.columns(), rows.sql())));
    }
  }

  private void remove(Step.Remove remove) {
    deletion(remove.target(), remove.keys(), remove.match())
        .ifPresent(sql -> grow(remove.target(), -statements.execute(sql)));
  }

  /** One pass over the target finds the rows and deletes them. */
  private void take(Step.Take take) {
    Select none = queries.nothing(take.types(), true);
    Optional<String> deletion = deletion(take.target(), take.keys(), take.match());
    if (deletion.isEmpty()) {
      compute(take.taken(), none);
      return;
    }
    long start = System.nanoTime();
    keepDeleted(deletion.get(), take.target(), take.taken(), none);
    long keys = size(take.keys()).orElse(Long.MAX_VALUE);
    storage.searched(take.target(), take.types().size(), keys, System.nanoTime() - start);
  }

  /** None if it would delete nothing. */
  private Optional<String> deletion(Table target, Table keys, List<Expr> match) {
    String condition = dialect.scalars().all(match);
    return isEmpty(keys) || isEmpty(target) || !storage.willDelete(target, keys, condition)
        ? Optional.empty()
        : Optional.of(
            "DELETE FROM %s AS a0 USING %s a1 WHERE %s"
                .formatted(storage.writable(target), storage.reference(keys), condition));
  }

  /** Gives the number of copies that it deleted, as {@code Transaction.tryApply} does. */
  long apply(Step.Apply apply, @Nullable Table removed) {
    Delta delta = measure(apply.change());
    var sql = new ApplySql(apply, dialect.scalars().all(apply.match()), storage);
    long deleted = 0;
    if (delta.deleted() > 1 && removed != null) {
      keepDeleted(sql.deletion(delta), apply.bag(), removed, queries.nothing(apply.types(), false));
      deleted = size(removed).orElseThrow();
    } else if (delta.deleted() > 0) {
      deleted = statements.execute(sql.deletion(delta));
      grow(apply.bag(), -deleted);
    }
    if (delta.inserted() > 0) {
      boolean isEachOnce = delta.inserted() + delta.deleted() == size(apply.change()).orElse(-1);
      append(apply.bag(), sql.gained(queries, isEachOnce));
    }
    return deleted;
  }

  private void keepDeleted(String deletion, Table from, Table kept, Select shape) {
    String sql =
        "WITH taken AS (%s RETURNING %s) SELECT * FROM taken".formatted(deletion, shape.columns());
    compute(kept, new Select(sql, shape.types(), shape.hasTally(), false));
    grow(from, -size(kept).orElseThrow());
  }

  private void grow(Table table, long rows) {
    measured.remove(table);
    sizes.computeIfPresent(table, (unused, size) -> size + rows);
  }
}
