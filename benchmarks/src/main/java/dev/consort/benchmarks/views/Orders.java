package dev.consort.benchmarks.views;

import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A TPC-H project, and batches that each change 0.1% of its orders, with their lines. Half are
 * deleted and half inserted: the oldest and the newest, or else orders from everywhere.
 */
final class Orders {
  private static final int SLICES = 2000;

  /** The generator uses the first 8 keys of every 32. */
  private static final double KEYS_PER_SCALE = 6_000_000;

  private final double scale;
  private final boolean scattered;
  private final List<List<Change>> batches;
  private int taken;

  Orders(double scale, boolean scattered, int batches) {
    this.scale = scale;
    this.scattered = scattered;
    this.batches =
        IntStream.range(0, batches).<List<Change>>mapToObj(batch -> new ArrayList<>()).toList();
  }

  /** Makes a project of the tables alone. */
  void load(Path folder, Settings settings) throws IOException {
    Files.write(
        folder.resolve("sources.dl"), Tpch.tables().stream().map(Tpch::declaration).toList());
    try (Project project = Project.open(folder, settings)) {
      project.sync();
      for (String table : Tpch.tables()) {
        project.apply(
            Tpch.rows(table, scale).flatMap(row -> sort(table, row)), WriteOptions.DEFAULT);
      }
    }
  }

  void build(Path folder, Settings settings) throws IOException {
    load(folder, settings);
    Files.write(
        folder.resolve("queries.sql"),
        IntStream.rangeClosed(1, Tpch.QUERIES)
            .mapToObj(query -> "CREATE VIEW q" + query + " AS " + Tpch.query(query) + ";")
            .toList());
    try (Project project = Project.open(folder, settings)) {
      project.sync();
    }
  }

  List<Change> next() {
    return batches.get(taken++);
  }

  /** Notes the batch that inserts or deletes a row, and gives it if it is there from the start. */
  private Stream<Change> sort(String table, List<Object> row) {
    Change insert = Change.insert(table, row.toArray());
    if (table.equals("orders") || table.equals("lineitem")) {
      long key = (Long) row.get(0);
      int slice =
          (int)
              (scattered
                  ? (key / 32 * 8 + key % 32) % SLICES
                  : (key - 1) * SLICES / (KEYS_PER_SCALE * scale));
      if (slice < batches.size()) {
        batches.get(slice).add(Change.delete(table, row.toArray()));
      } else if (slice >= SLICES - batches.size()) {
        batches.get(slice - SLICES + batches.size()).add(insert);
        return Stream.empty();
      }
    }
    return Stream.of(insert);
  }
}
