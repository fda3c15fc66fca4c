package dev.consort.engine.postgres;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.Shelf;
import dev.consort.engine.scalars.ScalarSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table per item, and one that lists them. They belong to the project's owner, and only a role
 * that may act as the owner changes them. None is in the catalog, whose rows are the writer's.
 */
final class TableShelf implements Shelf {
  private static final String LIST = "#pool";

  private final Session session;
  private final ProjectSchema schema;
  private final BoundTables tables;
  private final ScratchTables scratch;
  private final ScalarSql scalars;
  private final Map<String, String> encoded = new HashMap<>();
  private String owner = "";
  private boolean mayChange;
  private boolean hasList;
  private boolean isChanging;

  TableShelf(
      Session session,
      ProjectSchema schema,
      BoundTables tables,
      ScratchTables scratch,
      ScalarSql scalars) {
    this.session = session;
    this.schema = schema;
    this.tables = tables;
    this.scratch = scratch;
    this.scalars = scalars;
  }

  @Override
  public List<Item> items() {
    List<String> facts =
        texts(
            session
                .texts(
                    """
                    SELECT c.relowner::regrole, pg_has_role(c.relowner, 'USAGE'),
                      EXISTS (SELECT FROM pg_class l WHERE l.oid = to_regclass(%s)
                        AND l.relowner = c.relowner AND has_table_privilege(l.oid, 'SELECT'))
                    FROM pg_class c WHERE c.oid = to_regclass(%s)"""
                        .formatted(Session.parameter(list()), Session.parameter(schema.catalog())))
                .get(0));
    owner = facts.get(0);
    mayChange = facts.get(1).equals("t");
    hasList = facts.get(2).equals("t");
    List<Item> items = new ArrayList<>();
    if (hasList) {
      String readable =
          """
          SELECT name, note, bytes, layout FROM %s
          WHERE has_table_privilege(to_regclass(%s || quote_ident(name)), 'SELECT') IS NOT FALSE
          ORDER BY name"""
              .formatted(list(), Session.parameter(schema.quoted() + "."));
      for (@Nullable String[] found : session.texts(readable)) {
        List<String> row = texts(found);
        items.add(new Item(row.get(0), row.get(1), Long.parseLong(row.get(2))));
        encoded.put(row.get(0), row.get(3));
      }
    }
    return items;
  }

  @Override
  public boolean mayChange() {
    return mayChange;
  }

  @Override
  public long borrow(String name, Table rows) {
    var table = ServerTable.decode(schema.quoted(), Objects.requireNonNull(encoded.get(name)));
    // Once it has been read, it cannot be dropped until this transaction ends.
    long count = session.integers("SELECT count(*) FROM " + table.reference())[0];
    tables.bind(rows, table);
    return count;
  }

  @Override
  public Item put(Table rows, String note) {
    beginChanging();
    if (!hasList) {
      session.enqueue(
          "CREATE TABLE IF NOT EXISTS "
              + list()
              + " (name text PRIMARY KEY, note text NOT NULL, bytes bigint NOT NULL, layout text NOT NULL)");
      session.enqueue("ALTER TABLE " + list() + " OWNER TO " + owner);
      schema.protect(session, list());
      hasList = true;
    }
    BoundRows source = tables.get(rows).orElseThrow();
    String name = LIST + "-" + UUID.randomUUID();
    var table = new ServerTable(schema.quoted(), name, source.shape());
    String all = source.shape().typed("SELECT * FROM " + source.reference() + " s", scalars);
    table.grow(session.execute("CREATE TABLE " + table.reference() + " AS " + all), true);
    session.enqueue("ALTER TABLE " + table.reference() + " OWNER TO " + owner);
    schema.protect(session, table.reference());
    if (table.needsAnalysis()) {
      session.enqueue("ANALYZE " + table.reference());
    }
    String insert =
        "INSERT INTO %s VALUES (%s, %s, pg_table_size(CAST(%s AS regclass)), %s) RETURNING bytes"
            .formatted(
                list(),
                Session.parameter(name),
                Session.parameter(note),
                Session.parameter(table.reference()),
                Session.parameter(table.encode()));
    return new Item(name, note, session.integers(insert)[0]);
  }

  @Override
  public void annotate(String name, String note) {
    attempt(
        "UPDATE %s SET note = %s WHERE name = %s"
            .formatted(list(), Session.parameter(note), Session.parameter(name)));
  }

  @Override
  public boolean remove(String name) {
    return attempt(
        "DELETE FROM %s WHERE name = %s; DROP TABLE IF EXISTS %s"
            .formatted(list(), Session.parameter(name), schema.qualify(name)));
  }

  @Override
  public void commit() {
    if (isChanging) {
      scratch.beforeCommit();
      session.execute("COMMIT");
    }
  }

  /** Nothing here is worth waiting for: not another reader, nor the disk. */
  private void beginChanging() {
    if (!isChanging) {
      isChanging = true;
      session.enqueue(
          "SET LOCAL lock_timeout = '10ms'; SET LOCAL synchronous_commit = off;"
              + " SET LOCAL default_statistics_target = 3");
    }
  }

  /** Runs statements that another reader may stand in the way of. */
  private boolean attempt(String statements) {
    beginChanging();
    session.enqueue("SAVEPOINT shelf");
    try {
      session.execute(statements + "; RELEASE shelf");
      return true;
    } catch (ConsortException inUse) {
      session.execute("ROLLBACK TO shelf");
      return false;
    }
  }

  private String list() {
    return schema.qualify(LIST);
  }

  private static List<String> texts(@Nullable String[] row) {
    return Stream.of(row).map(String::valueOf).toList();
  }
}
