package dev.consort.engine.spark.warehouse;

import dev.consort.algebra.Table;
import dev.consort.engine.spark.warehouse.VersionManifest.Leftover;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;

/**
 * One write. Its files go into a folder of its own, and it touches no table until it commits. Then
 * it commits each changed table, and last the manifest. A journal stands while it is unfinished,
 * and names those tables, so that the next write can undo it.
 */
public final class Run implements AutoCloseable {
  static final String DATA = "data";
  private static final String JOURNALS = "unfinished";
  private static final Duration LONGEST_READ = Duration.ofDays(7);

  /** A table's new rows, all in files, and the columns that it shows if it is a relation's. */
  public record Update(TableRows rows, List<String> columns) {}

  private final Versions versions;
  private final Warehouse warehouse;
  private final WriterLock lock;
  private final VersionManifest before;
  private final String id = UUID.randomUUID().toString();
  private boolean hasJournal;
  private boolean isCommitting;

  public Run(Versions versions) throws IOException {
    this.versions = versions;
    this.warehouse = versions.warehouse();
    this.lock = WriterLock.take(warehouse, versions.tables().namespace());
    try {
      this.before = recover();
    } catch (IOException | RuntimeException failure) {
      lock.close();
      throw failure;
    }
  }

  /** Where a transaction that only reads keeps its large results. */
  public static String readersFolder(Warehouse warehouse) {
    return warehouse.at("readers");
  }

  public VersionManifest before() {
    return before;
  }

  /** Where its files go. */
  public String folder() throws IOException {
    if (!hasJournal) {
      hasJournal = true;
      warehouse.writeText(journal(id), "");
    }
    return folder(id);
  }

  /**
   * Makes a new version.
   *
   * @param keep how long readers of earlier versions are given
   */
  public void commit(
      Map<Table, Update> updated,
      Set<Table> dropped,
      SortedMap<String, String> entries,
      Duration keep)
      throws IOException {
    List<String> names = updated.keySet().stream().map(VersionManifest::nameOf).toList();
    Leftovers leftovers = superseded(updated, dropped);
    names.forEach(leftovers::revive);
    leftovers.removeOlderThan(keep, before);

    isCommitting = true;
    warehouse.writeText(journal(id), String.join("\n", names));
    Map<Table, VersionManifest.Stored> tables = new LinkedHashMap<>(before.tables());
    tables.keySet().removeAll(dropped);
    updated.forEach(
        (table, update) -> tables.put(table, versions.put(table, update.rows(), update.columns())));
    versions.swap(
        before,
        new VersionManifest(
            VersionManifest.NONE,
            List.of(),
            versions.project(),
            id,
            tables,
            entries,
            leftovers.all()));
    try {
      warehouse.delete(journal(id));
    } catch (IOException left) {
      // The version stands. The next write sees that, and removes the journal.
    }
  }

  /** A commit that failed may yet have succeeded, so that is for the next write to judge. */
  @Override
  public void close() throws IOException {
    try (lock) {
      if (hasJournal && !isCommitting) {
        warehouse.delete(folder(id));
        warehouse.delete(journal(id));
      }
    }
  }

  private Leftovers superseded(Map<Table, Update> updated, Set<Table> dropped) throws IOException {
    var leftovers = new Leftovers(versions, before);
    Set<String> inUse =
        updated.values().stream()
            .flatMap(update -> update.rows().locations())
            .collect(Collectors.toSet());
    for (Map.Entry<Table, VersionManifest.Stored> old : before.tables().entrySet()) {
      Table table = old.getKey();
      long snapshot = old.getValue().snapshot();
      if (updated.containsKey(table) || dropped.contains(table)) {
        leftovers.add(Leftover.Kind.SNAPSHOT, VersionManifest.nameOf(table), snapshot);
        versions
            .rows(table, old.getValue())
            .locations()
            .filter(file -> !inUse.contains(file))
            .forEach(file -> leftovers.add(Leftover.Kind.FILE, file, VersionManifest.NONE));
      }
      if (dropped.contains(table)) {
        leftovers.add(Leftover.Kind.TABLE, VersionManifest.nameOf(table), snapshot);
      }
    }
    return leftovers;
  }

  /** Rolls back the runs that never committed, and returns the version to build on. */
  private VersionManifest recover() throws IOException {
    VersionManifest manifest = versions.current();
    for (FileStatus journal : warehouse.list(warehouse.at(JOURNALS))) {
      String run = journal.getPath().getName();
      if (!run.equals(manifest.run())) {
        manifest = fence(manifest);
        for (String table : warehouse.readText(journal(run)).lines().toList()) {
          restore(table, manifest);
        }
        warehouse.delete(folder(run));
      }
      warehouse.delete(journal(run));
    }
    for (FileStatus reader : warehouse.list(readersFolder(warehouse))) {
      if (Instant.ofEpochMilli(reader.getModificationTime())
          .plus(LONGEST_READ)
          .isBefore(Instant.now())) {
        warehouse.delete(reader.getPath().toString());
      }
    }
    return manifest;
  }

  /**
   * Commits the same version again, so that a writer that was only stalled can no longer commit.
   */
  private VersionManifest fence(VersionManifest manifest) throws IOException {
    List<Leftover> leftovers = new Leftovers(versions, manifest).all();
    versions.swap(
        manifest,
        new VersionManifest(
            VersionManifest.NONE,
            List.of(),
            versions.project(),
            manifest.run(),
            manifest.tables(),
            manifest.entries(),
            leftovers));
    return versions.current();
  }

  private void restore(String name, VersionManifest manifest) {
    Stream<Long> listed =
        manifest.tables().entrySet().stream()
            .filter(table -> VersionManifest.nameOf(table.getKey()).equals(name))
            .map(table -> table.getValue().snapshot());
    Stream<Long> lingering =
        manifest.leftovers().stream()
            .filter(left -> left.kind() == Leftover.Kind.TABLE && left.name().equals(name))
            .map(Leftover::snapshot);
    Stream.concat(listed, lingering)
        .findFirst()
        .ifPresentOrElse(
            snapshot -> versions.tables().restore(name, snapshot),
            () -> versions.tables().drop(name));
  }

  private String folder(String run) {
    return warehouse.at(DATA + "/" + run);
  }

  private String journal(String run) {
    return warehouse.at(JOURNALS + "/" + run);
  }
}
