package dev.consort.engine.spark.warehouse;

import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.expressions.Expressions;

/**
 * The project's namespace in an Iceberg catalog. Every snapshot lists all its files anew, so that
 * none depends on another, and a data file can pass from one table to the next without a copy.
 */
public record IcebergTables(Catalog catalog, String namespace) {
  private static final String MARK = "consort.managed";

  /** As tables share files, Iceberg's own collection of garbage is turned off. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          MARK,
          "true",
          "format-version",
          "2",
          "gc.enabled",
          "false",
          "write.metadata.delete-after-commit.enabled",
          "true",
          "write.metadata.previous-versions-max",
          "20");

  /** The table of a name. It is an error if Consort did not create it. */
  Optional<Table> find(String name) {
    Optional<Table> table = load(name);
    if (table.isPresent() && !isOwn(table.get())) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the table `" + namespace + "." + name + "` is not Consort's")
          .withHelp("set `schema` to a namespace that is empty, or that does not exist yet")
          .exception();
    }
    return table;
  }

  List<DataFile> files(String name, long snapshot) throws IOException {
    Table table = find(name).filter(it -> it.snapshot(snapshot) != null).orElse(null);
    if (table == null) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the version being read is gone from `" + namespace + "." + name + "`")
          .withHelp(
              "run the command again; `keep_minutes` in the database's URL gives readers longer")
          .exception();
    }
    return files(table, table.snapshot(snapshot));
  }

  static List<DataFile> files(Table table, Snapshot snapshot) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      if (manifest.hasAddedFiles() || manifest.hasExistingFiles()) {
        try (ManifestReader<DataFile> reader =
            ManifestFiles.read(manifest, table.io(), table.specs())) {
          // As new files, which carry nothing of the table that they came from.
          reader.forEach(
              file -> files.add(DataFiles.builder(table.spec()).copy(file.copy()).build()));
        }
      }
    }
    return files;
  }

  /**
   * Makes some files a table's rows, and returns that snapshot.
   *
   * @param columns the names under which readers see the first columns, or none to show them all
   * @param condition may make the commit depend on what the table holds
   */
  long put(String name, TableRows rows, List<String> columns, Consumer<OverwriteFiles> condition) {
    Schema schema = rows.shape().schema(columns);
    Transaction transaction =
        find(name).map(Table::newTransaction).orElseGet(() -> create(name, schema));
    if (!transaction.table().schema().sameSchema(schema)) {
      // Files number their columns by position, so the schema cannot be given fresh numbers.
      change(
          transaction.table(),
          base ->
              TableMetadata.buildFrom(base)
                  .setCurrentSchema(
                      schema, Math.max(base.lastColumnId(), schema.highestFieldId())));
    }
    OverwriteFiles overwrite =
        transaction.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    rows.files().forEach(overwrite::addFile);
    condition.accept(overwrite);
    overwrite.commit();
    long snapshot = transaction.table().currentSnapshot().snapshotId();
    transaction.commitTransaction();
    return snapshot;
  }

  /** Undoes all that came after a snapshot. */
  void restore(String name, long id) {
    Table table = find(name).orElse(null);
    Snapshot kept = table == null ? null : table.snapshot(id);
    if (table != null && kept != null && table.currentSnapshot().snapshotId() != id) {
      change(
          table,
          base ->
              TableMetadata.buildFrom(base)
                  .setBranchSnapshot(id, SnapshotRef.MAIN_BRANCH)
                  .setCurrentSchema(kept.schemaId()));
      expire(name, later -> later.sequenceNumber() > kept.sequenceNumber());
    }
  }

  /** Removes snapshots other than the current one, but none of their data files. */
  void expire(String name, Predicate<Snapshot> test) {
    Table table = find(name).orElse(null);
    if (table == null) {
      return;
    }
    List<Long> ids = new ArrayList<>();
    List<String> metadata = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (test.test(snapshot) && snapshot.snapshotId() != table.currentSnapshot().snapshotId()) {
        ids.add(snapshot.snapshotId());
        metadata.addAll(metadataOf(table, snapshot));
      }
    }
    if (!ids.isEmpty()) {
      change(table, base -> TableMetadata.buildFrom(base).removeSnapshots(ids));
      metadata.forEach(table.io()::deleteFile);
    }
  }

  /**
   * Leaves the data files, and a table that Consort did not create. It never asks for a purge,
   * under which some catalogs delete the data files too, whatever {@code gc.enabled} says.
   */
  void drop(String name) {
    Table table = load(name).filter(IcebergTables::isOwn).orElse(null);
    if (table != null) {
      Set<String> metadata = new TreeSet<>(ReachableFileUtil.metadataFileLocations(table, false));
      table.snapshots().forEach(snapshot -> metadata.addAll(metadataOf(table, snapshot)));
      catalog.dropTable(TableIdentifier.of(namespace, name), /* purge= */ false);
      metadata.forEach(table.io()::deleteFile);
    }
  }

  private static List<String> metadataOf(Table table, Snapshot snapshot) {
    return Stream.concat(
            Stream.of(snapshot.manifestListLocation()),
            snapshot.allManifests(table.io()).stream().map(ManifestFile::path))
        .toList();
  }

  private Optional<Table> load(String name) {
    try {
      return Optional.of(catalog.loadTable(TableIdentifier.of(namespace, name)));
    } catch (NoSuchTableException none) {
      return Optional.empty();
    }
  }

  private static boolean isOwn(Table table) {
    return table.properties().containsKey(MARK);
  }

  private Transaction create(String name, Schema schema) {
    if (catalog instanceof SupportsNamespaces namespaces
        && !namespaces.namespaceExists(Namespace.of(namespace))) {
      namespaces.createNamespace(Namespace.of(namespace));
    }
    return catalog
        .buildTable(TableIdentifier.of(namespace, name), schema)
        .withProperties(PROPERTIES)
        .createTransaction();
  }

  private static void change(
      Table table, java.util.function.Function<TableMetadata, TableMetadata.Builder> edit) {
    TableOperations operations = ((HasTableOperations) table).operations();
    TableMetadata base = operations.current();
    operations.commit(base, edit.apply(base).build());
  }
}
