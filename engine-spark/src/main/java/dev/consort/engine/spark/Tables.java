package dev.consort.engine.spark;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.VersionManifest;
import dev.consort.engine.spark.warehouse.Versions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The tables as one transaction sees them: those of a version, under what it has changed since. */
final class Tables {
  private final Versions versions;
  private final VersionManifest manifest;

  /** An empty value stands for a table that was dropped. */
  private final Map<Table, Optional<TableRows>> changed = new LinkedHashMap<>();

  /** The declared columns of each relation's table. */
  private final Map<Table, List<String>> shown = new HashMap<>();

  Tables(Versions versions, VersionManifest manifest) {
    this.versions = versions;
    this.manifest = manifest;
    manifest.tables().forEach((table, stored) -> shown.put(table, stored.columns()));
  }

  Optional<TableRows> find(Table table) {
    Optional<TableRows> own = changed.get(table);
    return own != null
        ? own
        : Optional.ofNullable(manifest.tables().get(table))
            .map(stored -> Guard.call(() -> versions.rows(table, stored)));
  }

  TableRows get(Table table) {
    return find(table)
        .orElseThrow(
            () ->
                Problem.of(
                        Problem.Category.DATABASE, "the warehouse has no table for `" + table + "`")
                    .exception());
  }

  long count(Table table) {
    return table.isScratch() ? find(table).map(TableRows::count).orElse(0L) : get(table).count();
  }

  void put(Table table, TableRows rows) {
    changed.put(table, Optional.of(rows));
  }

  void drop(Table table) {
    changed.put(table, Optional.empty());
  }

  void show(Table table, List<String> columns) {
    shown.put(table, columns);
    find(table).ifPresent(rows -> put(table, rows));
  }

  List<String> columns(Table table) {
    return shown.getOrDefault(table, List.of());
  }

  /** Drops what need not be committed, and what was stored of it while it still had to be. */
  void dropPassing(Predicate<String> hasPassingChange) {
    changed.keySet().removeIf(Table::isScratch);
    changed.replaceAll(
        (table, rows) ->
            table.isChange() && hasPassingChange.test(table.node()) ? Optional.empty() : rows);
  }

  Map<Table, TableRows> written() {
    Map<Table, TableRows> written = new LinkedHashMap<>();
    changed.forEach((table, rows) -> rows.ifPresent(present -> written.put(table, present)));
    return written;
  }

  /** Whether a lasting table has been given one of these files. */
  boolean keepsFilesOf(TableRows rows) {
    Set<String> files = rows.locations().collect(Collectors.toSet());
    return written().entrySet().stream()
        .filter(table -> !table.getKey().isScratch())
        .anyMatch(table -> table.getValue().locations().anyMatch(files::contains));
  }

  Set<Table> dropped() {
    Set<Table> dropped = new LinkedHashSet<>(changed.keySet());
    dropped.removeAll(written().keySet());
    dropped.retainAll(manifest.tables().keySet());
    return dropped;
  }
}
