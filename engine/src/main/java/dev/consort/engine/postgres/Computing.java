package dev.consort.engine.postgres;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.sql.QuerySql;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns queries and outside rows into held rows where they are few, and into tables where not. */
record Computing(Session session, BoundTables tables, Tuning tuning, PostgresDialect dialect) {
  Select select(Query query) {
    return new QuerySql(dialect).select(query, tables);
  }

  Lookups lookups(Query query) {
    return new Lookups(query, tables::get);
  }

  void compute(Table target, Query query) {
    compute(target, query, extremeSearch(query));
  }

  private void compute(Table target, Query query, Optional<ExtremeSearch> search) {
    Lookups lookups = lookups(query);
    if (query instanceof Query.With with) {
      Optional<ExtremeSearch> inner = extremeSearch(with.definition());
      // The server cannot tell how many rows a join gives, and would plan the rest on a guess.
      // A search of extremes is written only as a statement of its own.
      if (inner.isPresent() || (!lookups.isSmall() && joins(with.definition()))) {
        compute(with.name(), with.definition(), inner);
        compute(target, with.body());
        tables.bind(with.name(), null);
        return;
      }
    }
    Select select = search.map(it -> it.select(dialect, tables)).orElseGet(() -> select(query));
    RowShape shape = RowShape.of(select);
    boolean mayHold = !tables.mustLast(target);
    if (select.isEmpty() && mayHold) {
      hold(target, shape, List.of());
    } else if (!mayHold || !lookups.isSmall() || !tryHolding(target, select, lookups)) {
      lookups.scanScratchOnce();
      tuning.run(lookups, () -> tables.fill(target, shape, select.sql()));
    }
  }

  /** A table's rows as a real table that this transaction may write to. */
  ServerTable writable(Table table) {
    BoundRows rows = tables.get(table).orElseThrow();
    return rows instanceof ServerTable real && tables.mayAlter(real)
        ? real
        : tables.fill(table, rows.shape(), "SELECT * FROM " + rows.reference() + " s");
  }

  /** Adds a query's rows to held ones. Returns false, having done nothing, if they are too many. */
  boolean tryAdding(Table target, HeldRows held, Query query) {
    Lookups lookups = lookups(query);
    if (!lookups.isSmall()) {
      return false;
    }
    Optional<List<@Nullable String[]>> more =
        few(select(query), lookups, HeldRows.MOST - held.rows().size());
    more.ifPresent(
        rows ->
            hold(
                target, held.shape(), Stream.concat(held.rows().stream(), rows.stream()).toList()));
    return more.isPresent();
  }

  void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> source) {
    if (tables.get(table).filter(rows -> !table.isScratch() || rows.count() > 0).isEmpty()) {
      hold(table, new RowShape(types, false), List.of());
    }
    try (var loader = new Loader(table)) {
      source.accept(loader::add);
      loader.finish();
    }
  }

  /** Holds rows until there are too many, and then copies them and all the rest. */
  private final class Loader implements AutoCloseable {
    private final Table table;
    private final List<@Nullable String[]> first = new ArrayList<>();
    private @Nullable CopyText copy;

    Loader(Table table) {
      this.table = table;
    }

    void add(@Nullable Object[] row) {
      if (copy != null) {
        copy.add(row);
        return;
      }
      @Nullable String[] texts = new String[row.length];
      for (int column = 0; column < row.length; column++) {
        texts[column] = CopyText.text(row[column]);
      }
      first.add(texts);
      if (!(tables.get(table).orElseThrow() instanceof HeldRows held)
          || held.count() + first.size() > HeldRows.MOST
          || !HeldRows.canHold(texts)) {
        copy = new CopyText(session, writable(table));
        first.forEach(copy::add);
      }
    }

    void finish() {
      if (copy != null) {
        long copied = copy.finish();
        writable(table).grow(copied, true);
      } else if (tables.get(table).orElseThrow() instanceof HeldRows held) {
        hold(table, held.shape(), Stream.concat(held.rows().stream(), first.stream()).toList());
      }
    }

    @Override
    public void close() {
      if (copy != null) {
        copy.close();
      }
    }
  }

  /** Has the index built that such a search needs, if the search would spare much. */
  private Optional<ExtremeSearch> extremeSearch(Query query) {
    return ExtremeSearch.of(query)
        .filter(
            search ->
                tables.get(search.table()).orElse(null) instanceof ServerTable real
                    && lookups(query).areFewBeside(real)
                    && tuning.order(real, search.keys(), search.value().column()));
  }

  private boolean tryHolding(Table target, Select select, Lookups lookups) {
    Optional<List<@Nullable String[]>> rows = few(select, lookups, HeldRows.MOST);
    rows.ifPresent(found -> hold(target, RowShape.of(select), found));
    return rows.isPresent();
  }

  /** A query's rows, unless they are more than {@code most} or too long to hold. */
  private Optional<List<@Nullable String[]>> few(Select select, Lookups lookups, int most) {
    RowShape shape = RowShape.of(select);
    String columns =
        shape.each(
            column ->
                shape.type(column).isStoredAsText()
                    ? "left(" + shape.name(column) + ", " + HeldRows.LONG_TEXT + ")"
                    : "CAST("
                        + shape.name(column)
                        + " AS "
                        + dialect.scalars().type(shape.type(column))
                        + ")");
    String sql = "SELECT " + columns + " FROM (" + select.sql() + ") s";
    return Optional.of(tuning.call(lookups, () -> session.firstTexts(sql, most + 1)))
        .filter(rows -> rows.size() <= most && rows.stream().allMatch(HeldRows::canHold));
  }

  private void hold(Table target, RowShape shape, List<@Nullable String[]> rows) {
    tables.bind(target, HeldRows.of(shape, rows, dialect.scalars()));
  }

  private static boolean joins(Query query) {
    return !(query instanceof Query.Sum sum)
        || sum.terms().stream().anyMatch(term -> term.atoms().size() > 1);
  }
}
