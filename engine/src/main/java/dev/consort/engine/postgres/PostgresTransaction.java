package dev.consort.engine.postgres;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.EntryView;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import dev.consort.engine.scalars.PostgresScalars;
import dev.consort.engine.sql.ControlFlow;
import dev.consort.engine.sql.Select;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A transaction on a connection that it gives back when it closes. */
final class PostgresTransaction implements Transaction {
  private final Session session;
  private final ProjectSchema schema;
  private final Runnable release;
  private final PostgresEngine.Link link;
  private final Entries entries;
  private final BoundTables tables;
  private final Tuning tuning;
  private final Computing computing;
  private final Writing writing;
  private final PublicViews views;
  private final Shelf shelf;
  private boolean isClosed;

  PostgresTransaction(
      PostgresEngine.Link link, ProjectSchema schema, boolean writes, Runnable release) {
    this.session = link.session();
    this.schema = schema;
    this.release = release;
    this.link = link;
    var scalars = new PostgresScalars(schema.quoted(), link.letters());
    this.entries = schema.enter(link, writes, scalars);
    if (!entries.exists() && link.mayUseTemporaryTables()) {
      // A rehearsal of the first sync has no schema to find the function in.
      scalars = new PostgresScalars("pg_temp", link.letters());
      session.enqueue(scalars.helper());
    }
    var scratch = new ScratchTables(link, schema, scalars);
    this.tables = new BoundTables(session, schema, entries, scratch, scalars, writes);
    this.shelf = new TableShelf(session, schema, tables, scratch, scalars);
    this.tuning = new Tuning(session, entries, tables::mayAlter);
    this.computing = new Computing(session, tables, tuning, new PostgresDialect(scalars));
    this.writing = new Writing(computing);
    this.views =
        new PublicViews(session, schema, new StaleReaderGuard(session, schema, entries, scalars));
  }

  /** For a caller who knows that no reader has an earlier version. */
  void dropObsoleteTables() {
    tables.dropObsolete();
  }

  SourceDatabase sourceDatabase() {
    return new SourceDatabase(session, tables);
  }

  @Override
  public String platform() {
    return link.platform().updateAndGet(known -> known.isEmpty() ? askPlatform() : known);
  }

  /** The server tells no version of its rules, so this is a digest of each week's offsets. */
  @Override
  public String zoneRules(List<String> zones) {
    String query =
        """
      SELECT md5(string_agg(CAST(timezone(zone, week) AS text), ',' ORDER BY zone, week))
      FROM unnest(%s) zone, generate_series(timestamptz '1970-01-01', '2050-01-01', '7 days') week""";
    return link.zoneRules()
        .computeIfAbsent(
            zones, unused -> session.column(query.formatted(HeldRows.array(zones, "TEXT"))).get(0));
  }

  private String askPlatform() {
    return session
        .column(new PostgresScalars(schema.quoted(), link.letters()).platformQuery())
        .get(0);
  }

  @Override
  public boolean run(List<Step> steps) {
    return new ControlFlow(this::count, writing::perform).run(steps);
  }

  @Override
  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    computing.load(table, types, rows);
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    Select select = computing.select(query);
    if (!select.isEmpty()) {
      RowShape shape = RowShape.of(select);
      // The types are in the text, so a statement prepared before an edit is not used after it.
      String sql = select.sql() + " /* " + shape + " */";
      tuning.run(computing.lookups(query), () -> session.stream(sql, shape.allTypes(), rows));
    }
  }

  @Override
  public long count(Table table) {
    Optional<BoundRows> rows = tables.get(table);
    boolean isEstimate =
        rows.orElse(null) instanceof OverlaidRows
            || (rows.orElse(null) instanceof ServerTable real && !real.isCounted());
    return isEstimate
        ? session.integers("SELECT count(*) FROM " + rows.orElseThrow().reference() + " s")[0]
        : rows.map(BoundRows::count).orElse(0L);
  }

  @Override
  public Delta measure(Table change) {
    WeightSums weights = writing.weights(change);
    return new Delta(weights.inserted(), weights.deleted());
  }

  @Override
  public void expose(Relation relation) {
    views.expose(relation);
  }

  @Override
  public void conceal(Relation relation) {
    views.conceal(relation);
    // The rows to come may not fit the types that these indexes cast to.
    index(relation, List.of());
  }

  @Override
  public void index(Relation relation, List<DeclaredIndex> indexes) {
    new ReaderIndexes(tables, tuning, views).keep(relation, indexes);
  }

  @Override
  public void exposeEntry(EntryView view) {
    views.expose(view);
  }

  @Override
  public void concealEntry(EntryView view) {
    views.conceal(view);
  }

  @Override
  public SortedMap<String, String> entries(String prefix) {
    return entries.startingWith(prefix);
  }

  @Override
  public String entry(String key) {
    return entries.get(key).orElse("");
  }

  @Override
  public void store(Map<String, String> changed) {
    changed.forEach(entries::put);
  }

  @Override
  public Shelf shelf() {
    return shelf;
  }

  @Override
  public void trace(Consumer<String> statements) {
    session.trace(statements);
  }

  @Override
  public void commit() {
    session.trace(null);
    views.beforeCommit();
    tables.beforeCommit(tuning);
    entries.write();
    schema.beforeCommit(session, entries);
    session.execute("COMMIT");
  }

  @Override
  public void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    session.trace(null);
    try {
      session.rollback();
    } catch (ConsortException connectionLost) {
      // The server undoes the transaction by itself, and the first failure has been reported.
      session.close();
      return;
    }
    release.run();
  }
}
