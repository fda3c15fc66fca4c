package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import dev.consort.engine.scalars.PostgresScalars;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.TableNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the server's planner what it needs for a statement: fresh statistics, and the indexes that
 * the statement finds rows by. An index is built when first needed, so none is kept up for nothing.
 */
record Tuning(Session session, Entries entries, Predicate<ServerTable> mayAlter) {
  static final int MOST_KEYS = 4;

  /** So many of these fit in one B-tree entry. */
  private static final int WIDEST_KEY = 600;

  /** Samples are 300 times these. Autovacuum takes a larger one of a lasting table in time. */
  private static final int STORED_DETAIL = 20;

  private static final int PASSING_DETAIL = 3;

  /** Runs a statement that reads as {@code lookups} says. */
  void run(Lookups lookups, Runnable statement) {
    call(
        lookups,
        () -> {
          statement.run();
          return true;
        });
  }

  /** The same, for a statement that has an answer. */
  <T> T call(Lookups lookups, Supplier<T> statement) {
    lookups.joined().forEach(this::analyse);
    if (lookups.wantsIndexes()) {
      lookups.all().forEach(lookup -> index(lookup.table(), lookup.keys()));
    }
    List<String> avoided =
        lookups.avoidsLoops()
            ? List.of("nestloop")
            : lookups.needsLoops() ? List.of("hashjoin", "mergejoin") : List.of();
    avoided.forEach(join -> session.enqueue("SET LOCAL enable_" + join + " = off"));
    T result = statement.get();
    avoided.forEach(join -> session.enqueue("SET LOCAL enable_" + join + " = on"));
    return result;
  }

  /** Readies a node's rows for their first small change: nearly every one finds rows by value. */
  void settle(ServerTable table) {
    analyse(table);
    if (table.indexes().stream().allMatch(Index::isDeclared) && table.count() > HeldRows.MOST) {
      learn(table);
      var worth = new KeyWorth(table, false);
      List<Index.Key> leading =
          worth.telling(
              IntStream.range(0, table.shape().types().size())
                  .mapToObj(column -> new Index.Key(column, false))
                  .toList());
      if (worth.values(leading) * KeyWorth.SLACK >= table.count()) {
        index(table, leading);
      }
    }
  }

  /** Drops the B-trees that could not hold some text among the rows about to be added. */
  void admit(ServerTable table, String query) {
    List<Index.Key> keys =
        table.indexes().stream()
            .filter(index -> !index.isWide())
            .flatMap(index -> index.keys().stream())
            .toList();
    Set<Index.Key> wide = wide(table, keys, "(" + query + ")");
    for (Index index : List.copyOf(table.indexes())) {
      if (!index.isWide() && !Collections.disjoint(index.keys(), wide)) {
        drop(table, index);
      }
    }
  }

  void drop(ServerTable table, Index index) {
    session.defer("DROP INDEX IF EXISTS " + table.sibling(index.name()));
    table.indexes().remove(index);
  }

  /** Whether every text of these rows fits in any index, however it is encoded. */
  static boolean areNarrow(HeldRows held) {
    return held.rows().stream()
        .flatMap(Stream::of)
        .allMatch(text -> text == null || text.length() * 3 <= WIDEST_KEY);
  }

  private void analyse(ServerTable table) {
    if (!table.needsAnalysis() || !mayAlter.test(table)) {
      return;
    }
    boolean isLarge = table.count() > 100_000;
    session.enqueue(
        "SET LOCAL default_statistics_target = " + (isLarge ? STORED_DETAIL : PASSING_DETAIL));
    session.defer("ANALYZE (SKIP_LOCKED) " + table.reference());
    table.analysed();
  }

  /** Reads what the last analysis found, unless that is known. Only choosing an index needs it. */
  private void learn(ServerTable table) {
    if (table.knowsItsValues()) {
      return;
    }
    Map<String, ServerTable.Variety> columns = new HashMap<>();
    double rows = (double) table.count();
    for (@Nullable String[] row :
        session.texts(
            """
            SELECT s.attname, s.n_distinct, c.reltuples,
              (SELECT sum(part ^ 2) FROM unnest(s.most_common_freqs || s.null_frac) part)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
              JOIN pg_stats s ON s.schemaname = n.nspname AND s.tablename = c.relname
            WHERE c.oid = CAST(%s AS regclass)"""
                .formatted(Session.parameter(table.reference())))) {
      rows = Double.parseDouble(String.valueOf(row[2]));
      double stated = Double.parseDouble(String.valueOf(row[1]));
      // A negative number is a share of the rows.
      long values = Math.round(stated < 0 ? -stated * rows : stated);
      double sameByChance = Double.parseDouble(String.valueOf(row[3]));
      columns.put(
          String.valueOf(row[0]),
          new ServerTable.Variety(values, Math.min(values, Math.round(1 / sameByChance))));
    }
    table.learned(
        Math.round(rows),
        IntStream.range(0, table.shape().types().size())
            .mapToObj(
                column -> columns.getOrDefault(Select.column(column), ServerTable.Variety.NONE))
            .toList());
  }

  private void index(ServerTable table, List<Index.Key> keys) {
    if (table.count() > HeldRows.MOST && mayAlter.test(table)) {
      learn(table);
      index(new KeyWorth(table, false), keys);
      index(new KeyWorth(table, true), keys);
    }
  }

  private void index(KeyWorth worth, List<Index.Key> keys) {
    if (worth.isServed(keys)) {
      return;
    }
    ServerTable table = worth.table();
    List<Index.Key> best = worth.best(keys);
    List<Index.Key> wide =
        table.indexes().stream()
            .filter(Index::isWide)
            .flatMap(index -> index.usable(best).stream())
            .limit(1)
            .toList();
    if (wide.isEmpty()) {
      wide = best.stream().filter(wide(table, best, table.reference())::contains).limit(1).toList();
      List<Index.Key> inOrder =
          best.stream().sorted(Comparator.comparingInt(Index.Key::column)).toList();
      create(table, !wide.isEmpty(), wide.isEmpty() ? inOrder : wide, "");
    }
    // A wide text is indexed alone, and the other keys may tell more than it does.
    List<Index.Key> others = new ArrayList<>(keys);
    if (others.removeAll(wide) && worth.values(others) > worth.values(wide)) {
      index(worth, others);
    }
  }

  /**
   * Indexes the rows that share some keys in the order of a column, unless so few share them that
   * they may as well be read. Says whether there is such an index.
   */
  boolean order(ServerTable table, List<Index.Key> keys, int column) {
    List<Index.Key> all =
        Stream.concat(keys.stream(), Stream.of(new Index.Key(column, false))).toList();
    if (table.indexes().stream().anyMatch(index -> !index.isWide() && index.keys().equals(all))) {
      return true;
    }
    if (table.count() <= HeldRows.MOST || all.size() > MOST_KEYS || !mayAlter.test(table)) {
      return false;
    }
    analyse(table);
    learn(table);
    boolean pays =
        new KeyWorth(table, false).values(keys) * KeyWorth.SLACK <= table.count()
            && wide(table, keys, table.reference()).isEmpty();
    if (pays) {
      create(table, false, all, "");
    }
    return pays;
  }

  /** The arguments are those of {@link Index}. */
  void create(ServerTable table, boolean isWide, List<Index.Key> keys, String declaration) {
    var index = new Index(entries.nextSerial(), isWide, keys, declaration);
    session.defer(
        "CREATE INDEX %s ON %s USING %s (%s)"
            .formatted(
                TableNames.quote(index.name()),
                table.reference(),
                index.method(),
                index.keys().stream()
                    .map(key -> spelled(table, key))
                    .collect(Collectors.joining(", "))));
    table.indexes().add(index);
    if (keys.stream().anyMatch(key -> key.matchesNull() || !key.spelling().isEmpty())) {
      session.defer("ANALYZE (SKIP_LOCKED) " + table.reference());
    }
  }

  /** The keys of which some rows have a text that is too long for a B-tree. */
  Set<Index.Key> wide(ServerTable table, List<Index.Key> keys, String rows) {
    List<Index.Key> texts =
        keys.stream().filter(key -> table.shape().type(key.column()).isStoredAsText()).toList();
    if (texts.isEmpty()) {
      return Set.of();
    }
    long[] widths =
        session.integers(
            texts.stream()
                .map(key -> "max(octet_length(" + Select.column(key.column()) + "))")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + rows + " s")));
    return IntStream.range(0, texts.size())
        .filter(key -> widths[key] > widest(table, texts.get(key)))
        .mapToObj(texts::get)
        .collect(Collectors.toSet());
  }

  /** As its own type, a text such as {@code [1, 2]} takes several times the room. */
  private static int widest(ServerTable table, Index.Key key) {
    Type type = table.shape().type(key.column());
    return !key.spelling().isEmpty() && (type.isArray() || type.isJson())
        ? WIDEST_KEY / 3
        : WIDEST_KEY;
  }

  private static String spelled(ServerTable table, Index.Key key) {
    String column = key.spelling().isEmpty() ? Select.column(key.column()) : key.spelling();
    return key.matchesNull()
        ? PostgresScalars.withoutNull(column, table.shape().type(key.column()))
        : column;
  }
}
