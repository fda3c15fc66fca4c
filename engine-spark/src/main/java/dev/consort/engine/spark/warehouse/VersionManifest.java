package dev.consort.engine.spark.warehouse;

import static java.util.Objects.requireNonNull;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * One version: the snapshot of every table, and the catalog's entries. It is itself a small Iceberg
 * table, so that replacing it is atomic in any catalog, and any SQL client can read it.
 *
 * @param snapshot its own, or {@link #NONE} before the first commit
 * @param files its own
 * @param run the write that committed it
 * @param leftovers what only earlier versions use
 */
public record VersionManifest(
    long snapshot,
    List<DataFile> files,
    String project,
    String run,
    Map<Table, Stored> tables,
    SortedMap<String, String> entries,
    List<Leftover> leftovers) {
  static final String TABLE = "consort__manifest";
  static final long NONE = -1;
  static final VersionManifest EMPTY =
      new VersionManifest(NONE, List.of(), "", "", Map.of(), new TreeMap<>(), List.of());
  static final List<String> COLUMNS =
      List.of("kind", "name", "part", "table_name", "snapshot_id", "detail");
  static final TableShape SHAPE = TableShape.parse("text text text text int text");

  /**
   * A table as of this version.
   *
   * @param columns a relation's declared columns, or none for a hidden table
   */
  public record Stored(long snapshot, TableShape shape, List<String> columns) {}

  /** What a reader of an earlier version may still need, and when it ceased to be current. */
  record Leftover(Kind kind, String name, long snapshot, Instant since) {
    enum Kind {
      FILE,
      SNAPSHOT,
      TABLE
    }
  }

  /** A relation's own name where every catalog takes that, and else one that no other table has. */
  static String nameOf(Table table) {
    String node = table.node();
    if (table.isRows() && node.matches("(?!consort__)[a-z][a-z0-9_]{0,99}")) {
      return node;
    }
    String readable = (node + "_" + table.part()).replaceAll("[^a-z0-9]", "_");
    return "consort__%.40s_%.16s".formatted(readable, Digests.of(node + "\0" + table.part()));
  }

  static VersionManifest decode(
      long snapshot, List<DataFile> files, List<@Nullable Object[]> rows) {
    Map<Table, Stored> tables = new LinkedHashMap<>();
    SortedMap<String, String> entries = new TreeMap<>();
    List<Leftover> leftovers = new ArrayList<>();
    String project = "";
    String run = "";
    for (@Nullable Object[] row : rows) {
      String name = String.valueOf(row[1]);
      String part = String.valueOf(row[2]);
      long id = (Long) requireNonNull(row[4]);
      String detail = String.valueOf(row[5]);
      switch (String.valueOf(row[0])) {
        case "project" -> {
          project = name;
          run = detail;
        }
        case "entry" -> entries.put(name, detail);
        case "leftover" ->
            leftovers.add(
                new Leftover(Leftover.Kind.valueOf(part), name, id, Instant.parse(detail)));
        default -> {
          List<String> parts = List.of(detail.split("\0", -1));
          tables.put(
              new Table(name, part),
              new Stored(id, TableShape.parse(parts.get(0)), parts.subList(1, parts.size())));
        }
      }
    }
    return new VersionManifest(snapshot, files, project, run, tables, entries, leftovers);
  }

  List<@Nullable Object[]> encode() {
    List<@Nullable Object[]> rows = new ArrayList<>();
    rows.add(new Object[] {"project", project, "", "", NONE, run});
    tables.forEach(
        (table, stored) -> {
          String kind = stored.columns().isEmpty() ? "hidden" : "relation";
          String detail =
              Stream.concat(Stream.of(stored.shape().toString()), stored.columns().stream())
                  .collect(Collectors.joining("\0"));
          rows.add(
              new Object[] {
                kind, table.node(), table.part(), nameOf(table), stored.snapshot(), detail
              });
        });
    entries.forEach((key, value) -> rows.add(new Object[] {"entry", key, "", "", NONE, value}));
    for (Leftover left : leftovers) {
      rows.add(
          new Object[] {
            "leftover",
            left.name(),
            left.kind().name(),
            "",
            left.snapshot(),
            left.since().toString()
          });
    }
    return rows;
  }
}
