package dev.consort.engine.postgres;

import dev.consort.engine.scalars.ScalarSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Tables that end with their transaction. They are temporary or, for a role that may not make
 * those, unlogged. A loop reuses them, since each table holds a lock to the end, dropped or not.
 */
final class ScratchTables {
  private final Session session;
  private final ScalarSql scalars;
  private final boolean temporary;
  private final String schema;
  private final String prefix;
  private final List<ServerTable> made = new ArrayList<>();
  private final List<ServerTable> free = new ArrayList<>();

  ScratchTables(PostgresEngine.Link link, ProjectSchema home, ScalarSql scalars) {
    this.session = link.session();
    this.scalars = scalars;
    this.temporary = link.mayUseTemporaryTables();
    this.schema = temporary ? "pg_temp" : home.quoted();
    this.prefix = "#scratch" + (temporary ? "" : UUID.randomUUID() + "-");
  }

  ServerTable fill(RowShape shape, String query) {
    Optional<ServerTable> spare =
        free.stream().filter(table -> table.shape().equals(shape)).findFirst();
    ServerTable table = spare.orElseGet(() -> new ServerTable(schema, prefix + made.size(), shape));
    String start;
    if (spare.isPresent()) {
      free.remove(table);
      session.defer("TRUNCATE " + table.reference());
      table.empty();
      start = "INSERT INTO %s ";
    } else {
      made.add(table);
      start =
          temporary ? "CREATE TEMP TABLE %s ON COMMIT DROP AS " : "CREATE UNLOGGED TABLE %s AS ";
    }
    table.grow(
        session.execute(start.formatted(table.reference()) + shape.typed(query, scalars)), true);
    return table;
  }

  boolean owns(BoundRows rows) {
    return made.stream().anyMatch(rows::equals);
  }

  void release(ServerTable table) {
    if (owns(table) && table.indexes().isEmpty()) {
      free.add(table);
    }
  }

  void beforeCommit() {
    if (!temporary) {
      made.forEach(table -> session.enqueue("DROP TABLE " + table.reference()));
    }
  }
}
