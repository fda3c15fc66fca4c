package dev.consort.engine.spark;

import static java.util.Objects.requireNonNull;

import dev.consort.algebra.Column;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import dev.consort.engine.Workers;
import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.cluster.LoadTask;
import dev.consort.engine.spark.scalars.SparkScalars;
import dev.consort.engine.spark.scalars.SparkTypes;
import dev.consort.engine.spark.warehouse.Range;
import dev.consort.engine.spark.warehouse.Run;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.TableShape;
import dev.consort.engine.spark.warehouse.VersionManifest;
import dev.consort.engine.spark.warehouse.Warehouse;
import dev.consort.engine.sql.ControlFlow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Works on one version's files, and on new ones that nobody else sees until it commits. */
final class SparkTransaction implements Transaction, Workers {
  private final SparkEngine engine;
  private final VersionManifest manifest;
  private final @Nullable Run run;
  private final SortedMap<String, String> entries;
  private final String readersFolder;
  private final Tables tables;
  private final ScratchSpace workspace;
  private final Jobs jobs;
  private final Steps steps;
  private Predicate<String> hasPassingChange = node -> false;

  /** How many streams of rows are open, whose files must stay meanwhile. */
  private int streams;

  /** Without a run, it only reads. */
  SparkTransaction(SparkEngine engine, VersionManifest manifest, @Nullable Run run) {
    this.engine = engine;
    this.manifest = manifest;
    this.run = run;
    Warehouse warehouse = engine.versions().warehouse();
    entries = new TreeMap<>(manifest.entries());
    readersFolder = Run.readersFolder(warehouse) + "/" + UUID.randomUUID();
    tables = new Tables(engine.versions(), manifest);
    workspace =
        new ScratchSpace(
            warehouse, () -> run == null ? readersFolder : run.folder(), engine.url().heldRows());
    jobs = new Jobs(engine::cluster, workspace);
    var scalars = new SparkScalars();
    steps = new Steps(new SparkDialect(scalars), tables, jobs, workspace);
  }

  @Override
  public boolean run(List<Step> plan) {
    return new ControlFlow(tables::count, step -> Guard.run(() -> perform(step))).run(plan);
  }

  private void perform(Step step) throws IOException {
    steps.perform(step);
    if (streams == 0) {
      workspace.sweep(tables.written().values());
    }
  }

  @Override
  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    streams++;
    try (var intake = new Intake(workspace, shapeOf(table, types))) {
      rows.accept(
          types.contains(Type.INTERVAL)
              ? row -> intake.add(Stream.of(row).map(SparkTypes::written).toArray())
              : intake::add);
      Guard.run(() -> steps.append(table, intake.finish()));
    } finally {
      streams--;
    }
  }

  @Override
  public Optional<Workers> workers() {
    return Optional.of(this);
  }

  @Override
  public Loaded load(Table table, List<Type> types, List<Batch> batches) {
    TableShape shape = shapeOf(table, types);
    List<DataFile> files = new ArrayList<>();
    List<Integer> left = new ArrayList<>();
    if (batches.stream().mapToLong(Batch::bytes).sum() <= workspace.heldBytes()) {
      IntStream.range(0, batches.size()).forEach(left::add);
    } else {
      Guard.run(
          () -> {
            Configuration hadoop = workspace.warehouse().hadoop();
            for (var outcome :
                LoadTask.run(engine.cluster(), hadoop, workspace.newFolder(), shape, batches)) {
              files.addAll(outcome.files());
              left.addAll(outcome.left());
            }
            steps.append(table, TableRows.in(shape, files));
          });
    }
    TableRows loaded = TableRows.in(shape, files);
    return new Loaded(
        left,
        IntStream.range(0, types.size())
            .mapToObj(column -> Range.in(loaded, column).anyMatch(Range::hasNull))
            .toList());
  }

  private TableShape shapeOf(Table table, List<Type> types) {
    return table.isScratch() && tables.count(table) == 0
        ? new TableShape(types, false)
        : tables.get(table).shape();
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    TableShape shape = Steps.shapeOf(query);

    streams++;
    try {
      steps.stream(
          query,
          row -> {
            Arrays.setAll(row, column -> SparkTypes.read(row[column], shape.type(column)));
            rows.accept(row);
          });
    } finally {
      streams--;
    }
  }

  @Override
  public long count(Table table) {
    return tables.count(table);
  }

  @Override
  public OptionalLong fileBytes(Table table) {
    Optional<TableRows> rows = tables.find(table).filter(found -> found.held().isEmpty());
    return rows.isEmpty() ? OptionalLong.empty() : OptionalLong.of(rows.get().bytes());
  }

  @Override
  public Delta measure(Table change) {
    return Guard.call(() -> steps.measure(change));
  }

  @Override
  public void expose(Relation relation) {
    // Its own equality of intervals is SQL's, under which a change from `1 mon` to `30 days` is
    // none.
    if (relation.storedTypes().contains(Type.INTERVAL)) {
      throw SparkTypes.unsupported(Type.INTERVAL);
    }
    tables.show(
        Table.rows(relation.node()), relation.columns().stream().map(Column::name).toList());
  }

  @Override
  public void conceal(Relation relation) {
    tables.show(Table.rows(relation.node()), List.of());
  }

  @Override
  public SortedMap<String, String> entries(String prefix) {
    SortedMap<String, String> found = new TreeMap<>(entries.tailMap(prefix));
    found.keySet().removeIf(key -> !key.startsWith(prefix));
    return found;
  }

  @Override
  public void store(Map<String, String> changes) {
    changes.forEach(
        (key, value) -> entries.compute(key, (same, old) -> value.isEmpty() ? null : value));
  }

  @Override
  public Shelf shelf() {
    return new FolderShelf(tables, jobs, workspace);
  }

  @Override
  public void discardChangesOf(Predicate<String> nodes) {
    hasPassingChange = nodes;
  }

  @Override
  public void trace(Consumer<String> statements) {
    jobs.trace(statements);
  }

  @Override
  public void commit() {
    Run writer = requireNonNull(run, "a reader cannot commit");
    tables.dropPassing(hasPassingChange);
    if (tables.written().isEmpty()
        && tables.dropped().isEmpty()
        && entries.equals(manifest.entries())) {
      return;
    }
    Guard.run(
        () -> {
          Map<Table, Run.Update> updates = new LinkedHashMap<>();
          var compaction = new Compaction(jobs, workspace);
          tables
              .written()
              .forEach(
                  (table, rows) ->
                      updates.put(
                          table,
                          new Run.Update(
                              compaction.of(workspace.save(rows)), tables.columns(table))));
          workspace.sweep(updates.values().stream().map(Run.Update::rows).toList());
          writer.commit(updates, tables.dropped(), entries, engine.url().keep());
        });
  }

  @Override
  public void close() {
    if (run != null) {
      Guard.run(run::close);
    } else if (workspace.hasFiles()) {
      Guard.run(() -> workspace.warehouse().delete(readersFolder));
    }
  }
}
