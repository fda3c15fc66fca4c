package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.SourceTable;
import dev.consort.project.sources.TableSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One attempt of a command at its table sources. Those of one database share a snapshot. */
public final class TableReading implements AutoCloseable {
  /** Triggers must be committed before the snapshot that they continue from, so it starts over. */
  static final class TriggersNeeded extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final TableDatabases databases;
  private final boolean commits;
  private final Map<String, SourceDatabase> opened = new LinkedHashMap<>();
  private final Map<TableSource, InstalledCapture> missing = new LinkedHashMap<>();
  private final List<InstalledCapture> unused = new ArrayList<>();
  private final List<Runnable> consumptions = new ArrayList<>();

  TableReading(TableDatabases databases, boolean commits) {
    this.databases = databases;
    this.commits = commits;
  }

  void load(Update update) {
    read(update, (loader, capture) -> consumptions.add(loader.load(capture)));
  }

  /** Like {@link #load}, but a captured table's change is only what its log has missed. */
  void audit(Update update) {
    read(update, TableLoader::audit);
  }

  /** Every table is held before any is read, so that few can be truncated after the snapshot. */
  private void read(Update update, BiConsumer<TableLoader, Capture> readCaptured) {
    List<InstalledCapture> known = InstalledCapture.all(update.transaction());
    List<Runnable> loads = new ArrayList<>();
    for (TableSource source : TableSource.of(update.program())) {
      Relation relation = source.relation();
      if (update.readings().wants(relation)) {
        Runnable load =
            update.readings().blaming(relation, () -> hold(source, update, known, readCaptured));
        loads.add(() -> update.readings().blaming(relation, load));
        loads.add(() -> update.readings().read(relation));
      }
    }
    if (commits) {
      known.stream().filter(each -> each.isUnusedBy(update.program())).forEach(unused::add);
      unused.forEach(capture -> requireRemovable(capture, update));
      if (!missing.isEmpty()) {
        throw new TriggersNeeded();
      }
    }
    loads.forEach(Runnable::run);
  }

  /** Opens a table, and gives what reads it. */
  private Runnable hold(
      TableSource source,
      Update update,
      List<InstalledCapture> known,
      BiConsumer<TableLoader, Capture> readCaptured) {
    SourceTable table = databases.open(database(source, update), source);
    var loader = new TableLoader(update, source.relation(), table);
    if (!source.isCaptured()) {
      return loader::load;
    }
    Capture capture = inspect(source, table, known);
    return () -> readCaptured.accept(loader, capture);
  }

  /**
   * Empties the logs, as the last thing before the project commits. Other databases commit first,
   * while the next writer still waits; should the project then fail, its marks will not match.
   */
  void consume() {
    if (commits && !consumptions.isEmpty()) {
      consumptions.forEach(Runnable::run);
      opened.values().forEach(SourceDatabase::commit);
    }
  }

  /** The captures to install before the next attempt. */
  Map<TableSource, InstalledCapture> missing() {
    return missing;
  }

  boolean leavesUnusedCaptures() {
    return !unused.isEmpty();
  }

  @Override
  public void close() {
    opened.values().forEach(SourceDatabase::close);
  }

  private SourceDatabase database(TableSource source, Update update) {
    if (!source.database().isEmpty()) {
      return opened.computeIfAbsent(source.database(), url -> databases.connect(source));
    }
    databases.requireServer(source);
    return opened.computeIfAbsent("", own -> SourceDatabase.within(update.transaction()));
  }

  private Capture inspect(TableSource source, SourceTable table, List<InstalledCapture> known) {
    Optional<InstalledCapture> recorded =
        known.stream().filter(each -> each.serves(source)).findFirst();
    InstalledCapture wanted = recorded.orElseGet(() -> databases.newCapture(source, known));
    Capture capture = Capture.inspect(table, databases.name(wanted));
    if (recorded.isEmpty() || !capture.isInstalled()) {
      missing.put(source, wanted);
    }
    return capture;
  }

  private void requireRemovable(InstalledCapture capture, Update update) {
    if (update.options().drop().stream().anyMatch(capture::isOf)) {
      return;
    }
    try {
      SourceDatabase.reading(databases.url(capture)).close();
    } catch (ConsortException failure) {
      throw failure
          .problems()
          .get(0)
          .withNote("the triggers of the former source `" + capture.source() + "` must be removed")
          .withHelp(
              "passwords are not stored, so give it in PGPASSWORD; or, if that database is gone, run `consort sync --drop "
                  + capture.source()
                  + "`")
          .exception();
    }
  }
}
