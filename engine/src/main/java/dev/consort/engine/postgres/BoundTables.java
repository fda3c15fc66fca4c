package dev.consort.engine.postgres;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.scalars.ScalarSql;
import dev.consort.engine.sql.Scope;
import dev.consort.engine.sql.TableNames;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each of a plan's tables stands for in one transaction, and which of them outlive it.
 *
 * <p>A node's last change is a catalog entry if it is small, and otherwise a table with a name of
 * its own. That is dropped by a later write, once no reader can want it: emptying it would either
 * block readers or leave dead rows to pass over. A reader's writes all go to scratch tables.
 */
final class BoundTables implements Scope {
  private static final String STORED = Entries.OWN + "table/";
  private static final String OBSOLETE = Entries.OWN + "obsolete/";
  private static final String HELD = "change/";

  private final Session session;
  private final ProjectSchema schema;
  private final Entries entries;
  private final ScratchTables scratch;
  private final ScalarSql scalars;
  private final boolean writes;
  private final Map<Table, Optional<BoundRows>> bound = new LinkedHashMap<>();
  private final Set<Table> rebound = new LinkedHashSet<>();
  private final Set<String> obsolete;

  BoundTables(
      Session session,
      ProjectSchema schema,
      Entries entries,
      ScratchTables scratch,
      ScalarSql scalars,
      boolean writes) {
    this.session = session;
    this.schema = schema;
    this.entries = entries;
    this.scratch = scratch;
    this.scalars = scalars;
    this.writes = writes;
    this.obsolete = entries.startingWith(OBSOLETE).keySet();
  }

  @Override
  public Optional<String> find(Table table) {
    boolean mayBeSkipped = table.isScratch() || table.isChange();
    return get(table).filter(rows -> !mayBeSkipped || rows.count() > 0).map(BoundRows::reference);
  }

  Optional<BoundRows> get(Table table) {
    Optional<BoundRows> rows = bound.get(table);
    if (rows == null) {
      rows = table.isScratch() ? Optional.empty() : committed(table);
      bound.put(table, rows);
    }
    return rows;
  }

  /** Whether this transaction may write to, analyse and index the rows' table. */
  boolean mayAlter(BoundRows rows) {
    return rows instanceof ServerTable && (writes || scratch.owns(rows));
  }

  /** For a reader who will change a few of a node's stored rows: a layer of its own over them. */
  Optional<OverlaidRows> overlay(Table table, long changing) {
    BoundRows rows = get(table).orElseThrow();
    if (table.isRows()
        && rows instanceof ServerTable real
        && !mayAlter(real)
        && changing <= OverlaidRows.MOST_CHANGED) {
      rows = OverlaidRows.over(real, scratch);
      bind(table, rows);
    }
    return rows instanceof OverlaidRows overlaid
            && overlaid.changed() + changing <= OverlaidRows.MOST_CHANGED
        ? Optional.of(overlaid)
        : Optional.empty();
  }

  /** Whether rows for this table must be a real table, which will outlive the transaction. */
  boolean mustLast(Table table) {
    boolean isFirstBuild = table.isFresh() && get(Table.rows(table.node())).isEmpty();
    return writes && (isFirstBuild || isStored(table));
  }

  /** Makes a real table of a query's rows, which may come from the table that it replaces. */
  ServerTable fill(Table table, RowShape shape, String query) {
    ServerTable filled;
    if (mustLast(table) || (writes && table.isChange())) {
      String name = TableNames.of(new Table(table.node(), table.part() + entries.nextSerial()));
      filled = new ServerTable(schema.quoted(), name, shape);
      // Dropping a change's table would wait for a vacuum, which has nothing to find there.
      String options = table.isChange() ? " WITH (autovacuum_enabled = false)" : "";
      filled.grow(
          session.execute(
              "CREATE TABLE "
                  + filled.reference()
                  + options
                  + " AS "
                  + shape.typed(query, scalars)),
          true);
    } else {
      filled = scratch.fill(shape, query);
    }
    bind(table, filled);
    return filled;
  }

  /** Makes a table stand for other rows, or for none, and disposes of those that it had. */
  void bind(Table table, @Nullable BoundRows rows) {
    Optional<BoundRows> old =
        table.isChange() && !bound.containsKey(table) ? stored(table) : get(table);
    if (old.orElse(null) instanceof ServerTable real) {
      if (scratch.owns(real)) {
        scratch.release(real);
      } else if (writes && table.isChange()) {
        entries.put(OBSOLETE + real.reference(), real.encode());
      } else if (writes) {
        session.defer("DROP TABLE " + real.reference());
      }
    }
    bound.put(table, Optional.ofNullable(rows));
    rebound.add(table);
  }

  /** Gives one table's rows to another, as they are. */
  void move(Table target, Table source) {
    BoundRows rows = get(source).orElseThrow();
    if (writes && isStored(target) && (rows instanceof HeldRows || scratch.owns(rows))) {
      rows = fill(target, rows.shape(), "SELECT * FROM " + rows.reference() + " s");
      bind(source, null);
    } else {
      bound.put(source, Optional.empty());
      rebound.add(source);
      bind(target, rows);
    }
    if (writes && isStored(target) && rows instanceof ServerTable real) {
      String name = TableNames.of(target);
      session.defer("ALTER TABLE " + real.reference() + " RENAME TO " + TableNames.quote(name));
      real.rename(name);
      // Without this, a publication of all tables would make the server refuse to delete from it.
      session.enqueue("ALTER TABLE " + real.reference() + " REPLICA IDENTITY FULL");
    }
  }

  /** Makes a table stand for the same real table, whose columns have been altered. */
  ServerTable reshaped(Table table, RowShape shape) {
    var real = new ServerTable(schema.quoted(), TableNames.of(table), shape);
    bound.put(table, Optional.of(real));
    return real;
  }

  void dropObsolete() {
    for (String key : obsolete) {
      var table = ServerTable.decode(schema.quoted(), entries.get(key).orElseThrow());
      session.enqueue("DROP TABLE IF EXISTS " + table.reference());
      entries.put(key, "");
    }
    obsolete.clear();
  }

  /** Records in the catalog what outlives the transaction. */
  void beforeCommit(Tuning tuning) {
    if (!obsolete.isEmpty() && !schema.hasReaders(session)) {
      dropObsolete();
    }
    bound.forEach(
        (table, rows) -> {
          boolean lasts = !table.isScratch() && rows.filter(scratch::owns).isEmpty();
          ServerTable real = lasts && rows.orElse(null) instanceof ServerTable it ? it : null;
          // A name that starts so is no node's, and its rows are not looked for by their values.
          if (real != null && table.isRows() && !table.node().startsWith("#")) {
            tuning.settle(real);
          }
          if (!table.isScratch()) {
            entries.put(STORED + TableNames.of(table), real == null ? "" : real.encode());
          }
          if (table.isChange() && rebound.contains(table)) {
            entries.put(
                HELD + TableNames.of(table),
                rows.orElse(null) instanceof HeldRows held ? held.encode() : "");
          }
        });
    scratch.beforeCommit();
  }

  private static boolean isStored(Table table) {
    return table.isRows() || table.isRetired();
  }

  private Optional<BoundRows> committed(Table table) {
    Optional<BoundRows> stored = stored(table);
    if (stored.isPresent() && !writes) {
      requireSameTable(stored.get());
    }
    return stored.isEmpty() && table.isChange()
        ? entries.get(HELD + TableNames.of(table)).map(text -> HeldRows.decode(text, scalars))
        : stored;
  }

  private Optional<BoundRows> stored(Table table) {
    return entries
        .get(STORED + TableNames.of(table))
        .map(text -> ServerTable.decode(schema.quoted(), text));
  }

  /** A table made after a reader began would look empty to it, and not be missed. */
  private void requireSameTable(BoundRows rows) {
    String name = Session.parameter(rows.reference());
    if (session.integers("SELECT count(*) FROM pg_class WHERE oid = to_regclass(" + name + ")")[0]
        == 0) {
      throw Problem.of(Problem.Category.BUSY, "the program was edited while this was reading it")
          .withHelp("try again")
          .exception();
    }
  }
}
