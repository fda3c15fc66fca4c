package dev.consort.engine.tables;

import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.replication.SeenTransactions;
import dev.consort.engine.replication.SideSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * One cheap query that tells whether a database's captured tables need a closer look. Neither a
 * stream nor a log says anything of attached partitions, rewrites and the like, but each of those
 * leaves a new row version in the catalogs.
 */
public final class TableWatch {
  private static final String VERSIONS =
      "(SELECT concat(count(*), ' ', sum(xmin::text::bigint)) FROM (%s) versions)";

  private final String query;
  private final String versions;

  /**
   * What one moment shows.
   *
   * @param isAltered whether a table, its triggers or its publication may have been altered
   * @param hasLoggedChanges whether triggers have logged anything
   */
  public record Glance(
      SeenTransactions seen, long endOfLog, boolean isAltered, boolean hasLoggedChanges) {}

  /** What is to be watched. */
  public static final class Subjects {
    private final Set<String> tables = new TreeSet<>();
    private final Set<String> logs = new TreeSet<>();
    private boolean hasUsersTypes;

    void add(SourceTable table, Family family) {
      family.members().forEach(member -> tables.add(member.id()));
      if (!family.treeId().isEmpty()) {
        tables.add(family.treeId());
      }
      hasUsersTypes |= table.columns().stream().anyMatch(column -> !column.from().isBuiltIn());
    }

    void addLog(String name) {
      logs.add(name);
    }
  }

  /** Begins at the snapshot in which the tables were inspected. */
  public TableWatch(SourceDatabase database, Subjects subjects) {
    String ids = "ANY ('{" + String.join(",", subjects.tables) + "}'::oid[])";
    List<String> rows =
        new ArrayList<>(
            List.of(
                "pg_class WHERE oid = " + ids,
                "pg_attribute WHERE attnum > 0 AND attrelid = " + ids,
                "pg_inherits WHERE inhparent = " + ids,
                "pg_index WHERE indrelid = " + ids,
                "pg_publication_rel WHERE prrelid = " + ids,
                "pg_publication"));
    if (!subjects.logs.isEmpty()) {
      rows.add("pg_trigger WHERE tgrelid = " + ids);
      rows.add("pg_proc WHERE oid IN (SELECT tgfoid FROM pg_trigger WHERE tgrelid = " + ids + ")");
    }
    if (subjects.hasUsersTypes) {
      rows.add("pg_enum");
    }
    String summing =
        VERSIONS.formatted(
            rows.stream()
                .map("SELECT xmin FROM "::concat)
                .collect(Collectors.joining(" UNION ALL ")));
    String logged =
        subjects.logs.stream()
            .map(log -> " OR EXISTS (SELECT FROM " + log + " WHERE mark IS NULL)")
            .collect(Collectors.joining());
    this.versions = database.rows("SELECT " + summing).get(0).get(0);
    this.query =
        "SELECT %s, pg_current_wal_flush_lsn() - '0/0', %s, false%s"
            .formatted(SeenTransactions.QUERY, summing, logged);
  }

  public Glance glance(SideSession session) {
    List<String> row = session.row(query);
    return new Glance(
        new SeenTransactions(row.get(0)),
        Long.parseLong(row.get(1)),
        !row.get(2).equals(versions),
        row.get(3).equals("t"));
  }
}
