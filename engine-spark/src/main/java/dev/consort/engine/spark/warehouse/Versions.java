package dev.consort.engine.spark.warehouse;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Reads a project's manifest and the tables that it lists, and replaces the manifest. */
public final class Versions {
  private record Listing(long snapshot, List<DataFile> files) {}

  private final Warehouse warehouse;
  private final IcebergTables tables;
  private final String project;
  private final Map<Table, Listing> listings = new ConcurrentHashMap<>();
  private volatile VersionManifest last = VersionManifest.EMPTY;

  public Versions(Warehouse warehouse, IcebergTables tables, String project) {
    this.warehouse = warehouse;
    this.tables = tables;
    this.project = project;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  IcebergTables tables() {
    return tables;
  }

  String project() {
    return project;
  }

  public VersionManifest current() throws IOException {
    var table = tables.find(VersionManifest.TABLE).orElse(null);
    if (table == null) {
      return VersionManifest.EMPTY;
    }
    VersionManifest manifest = last;
    var snapshot = table.currentSnapshot();
    if (manifest.snapshot() != snapshot.snapshotId()) {
      List<DataFile> files = IcebergTables.files(table, snapshot);
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (DataFile file : files) {
        rows.addAll(warehouse.read(file, VersionManifest.SHAPE));
      }
      manifest = VersionManifest.decode(snapshot.snapshotId(), files, rows);
      last = manifest;
    }
    if (!manifest.project().equals(project)) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the schema `%s` holds the project `%s`, and this is `%s`"
                  .formatted(tables.namespace(), manifest.project(), project))
          .withHelp("choose another `schema`, or give the project its old `name`")
          .exception();
    }
    return manifest;
  }

  public TableRows rows(Table table, VersionManifest.Stored stored) throws IOException {
    Listing listing = listings.get(table);
    if (listing == null || listing.snapshot() != stored.snapshot()) {
      listing =
          new Listing(
              stored.snapshot(), tables.files(VersionManifest.nameOf(table), stored.snapshot()));
      listings.put(table, listing);
    }
    return TableRows.in(stored.shape(), listing.files());
  }

  /** Commits one table. No version includes that until a manifest names the snapshot. */
  VersionManifest.Stored put(Table table, TableRows rows, List<String> columns) {
    long snapshot = tables.put(VersionManifest.nameOf(table), rows, columns, always -> {});
    listings.put(table, new Listing(snapshot, rows.files()));
    return new VersionManifest.Stored(snapshot, rows.shape(), columns);
  }

  /** Puts one manifest in place of another, unless some other writer has already replaced that. */
  void swap(VersionManifest before, VersionManifest after) throws IOException {
    List<DataFile> files;
    try (var writer =
        new DataFileWriter(warehouse.hadoop(), warehouse.at("manifests"), VersionManifest.SHAPE)) {
      after.encode().forEach(writer::add);
      files = writer.finish();
    }
    try {
      long snapshot =
          tables.put(
              VersionManifest.TABLE,
              TableRows.in(VersionManifest.SHAPE, files),
              VersionManifest.COLUMNS,
              overwrite -> {
                if (before.snapshot() != VersionManifest.NONE) {
                  overwrite.validateFromSnapshot(before.snapshot());
                }
                overwrite
                    .conflictDetectionFilter(Expressions.alwaysTrue())
                    .validateNoConflictingData();
              });
      last =
          new VersionManifest(
              snapshot,
              files,
              after.project(),
              after.run(),
              after.tables(),
              after.entries(),
              after.leftovers());
    } catch (ValidationException | CommitFailedException | AlreadyExistsException overtaken) {
      for (DataFile file : files) {
        warehouse.delete(file.location());
      }
      throw WriterLock.busy(tables.namespace());
    }
  }
}
