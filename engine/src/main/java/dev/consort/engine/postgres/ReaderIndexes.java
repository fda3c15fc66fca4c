package dev.consort.engine.postgres;

import dev.consort.algebra.Table;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The indexes that {@code CREATE INDEX} puts under a public view. Each is on the columns as that
 * view casts them, or a client's query could not use it. None is unique: a write may pass through
 * duplicates, and the program checks what it leaves.
 */
record ReaderIndexes(BoundTables tables, Tuning tuning, PublicViews views) {
  /** Leaves the relation's table with these declared indexes, and no others. */
  void keep(Relation relation, List<DeclaredIndex> declared) {
    if (!(tables.get(Table.rows(relation.node())).orElse(null) instanceof ServerTable table)
        || !tables.mayAlter(table)) {
      return;
    }
    Map<String, List<SortKey>> missing = new LinkedHashMap<>();
    declared.forEach(index -> missing.put(word(index), index.keys()));
    for (Index index : List.copyOf(table.indexes())) {
      if (index.isDeclared() && missing.remove(index.declaration()) == null) {
        tuning.drop(table, index);
      }
    }
    missing.forEach((word, keys) -> create(table, relation, word, keys));
  }

  private void create(ServerTable table, Relation relation, String word, List<SortKey> wanted) {
    List<Index.Key> ordered = new ArrayList<>();
    List<Index.Key> unordered = new ArrayList<>();
    for (SortKey key : wanted.subList(0, Math.min(wanted.size(), Tuning.MOST_KEYS))) {
      Optional<String> shown = views.converted(key.column(), relation.columns().get(key.column()));
      ordered.add(key(key.column(), shown, order(key)));
      unordered.add(key(key.column(), shown, ""));
    }
    Set<Index.Key> wide = tuning.wide(table, ordered, table.reference());
    List<Index.Key> narrow = ordered.stream().takeWhile(key -> !wide.contains(key)).toList();
    tuning.create(
        table, narrow.isEmpty(), narrow.isEmpty() ? unordered.subList(0, 1) : narrow, word);
  }

  private static Index.Key key(int column, Optional<String> shown, String order) {
    String stored = Select.column(column);
    String spelling = shown.map(value -> "(" + value + ")").orElse(stored) + order;
    return new Index.Key(column, false, spelling.equals(stored) ? "" : spelling);
  }

  private static String order(SortKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return (key.descending() ? " DESC" : "") + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  /** It leaves out the types, since a relation whose columns change loses its indexes first. */
  private static String word(DeclaredIndex index) {
    return index.keys().stream()
        .map(key -> key.column() + order(key).replace(' ', '_'))
        .collect(Collectors.joining(","));
  }
}
