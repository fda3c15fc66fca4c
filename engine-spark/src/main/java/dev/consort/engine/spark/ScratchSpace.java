package dev.consort.engine.spark;

import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.Warehouse;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * Where one transaction puts the rows that it makes: a few in the driver, and the rest in files.
 */
final class ScratchSpace {
  /** Bounds a held table's size for each row that it may have. */
  private static final long BYTES_A_ROW = 1000;

  private final Warehouse warehouse;
  private final Callable<String> folder;
  private final int heldRows;

  /** Each folder of results that may still hold something, with the files that count. */
  private final Map<String, Set<String>> results = new LinkedHashMap<>();

  private int made;

  ScratchSpace(Warehouse warehouse, Callable<String> folder, int heldRows) {
    this.warehouse = warehouse;
    this.folder = folder;
    this.heldRows = heldRows;
  }

  Warehouse warehouse() {
    return warehouse;
  }

  int heldRows() {
    return heldRows;
  }

  long heldBytes() {
    return heldRows * BYTES_A_ROW;
  }

  boolean hasFiles() {
    return made > 0;
  }

  boolean isFew(TableRows rows) {
    return rows.count() <= heldRows
        && rows.bytes() + rows.held().stream().mapToLong(ScratchSpace::characters).sum()
            <= heldBytes();
  }

  static long characters(@Nullable Object[] row) {
    long count = 0;
    for (Object value : row) {
      count += value instanceof String text ? text.length() : 0;
    }
    return count;
  }

  /** A folder that does not exist yet. */
  String newFolder() {
    String location = Guard.call(folder) + "/" + made++;
    results.put(location, Set.of());
    return location;
  }

  TableRows hold(TableRows rows) {
    return rows.files().isEmpty() ? rows : Guard.call(() -> warehouse.hold(rows));
  }

  TableRows save(TableRows rows) {
    return rows.held().isEmpty() ? rows : Guard.call(() -> warehouse.save(rows, newFolder()));
  }

  /** The same rows, all held if they are few, and else with at most a few held. */
  TableRows settle(TableRows rows) {
    if (isFew(rows)) {
      return hold(rows);
    }
    return isFew(TableRows.holding(rows.shape(), rows.held())) ? rows : save(rows);
  }

  /** Deletes the files that it made and no table uses, among them those of tasks that were lost. */
  void sweep(Collection<TableRows> tables) throws IOException {
    if (results.isEmpty()) {
      return;
    }
    Map<String, Set<String>> used =
        tables.stream()
            .flatMap(TableRows::locations)
            .collect(
                Collectors.groupingBy(
                    file -> file.substring(0, file.lastIndexOf('/')), Collectors.toSet()));
    for (String result : List.copyOf(results.keySet())) {
      Set<String> files = used.get(result);
      if (files == null) {
        warehouse.delete(result);
        results.remove(result);
      } else if (!files.equals(results.put(result, files))) {
        for (FileStatus file : warehouse.list(result)) {
          if (!files.contains(result + "/" + file.getPath().getName())) {
            warehouse.delete(file.getPath().toString());
          }
        }
      }
    }
  }
}
