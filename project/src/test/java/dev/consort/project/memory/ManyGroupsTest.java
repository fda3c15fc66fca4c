package dev.consort.project.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Enough rows and groups for all cores to share them, against the embedded database. */
class ManyGroupsTest {
  private static final int ROWS = 150_000;

  private static final String VIEWS =
      """
      CREATE VIEW totals AS
        SELECT shop, kind, count(*) AS n, max(price) AS high,
          percentile_disc(0.5) WITHIN GROUP (ORDER BY price) AS middle
        FROM sale JOIN region USING (shop) GROUP BY ROLLUP (shop, kind);
      CREATE VIEW dearest AS
        SELECT * FROM (SELECT shop, price, rank() OVER (PARTITION BY shop ORDER BY price DESC) AS place
          FROM sale JOIN region USING (shop)) ranked WHERE place <= 2;
      CREATE VIEW of_both AS
        SELECT shop, sum(price) AS total FROM (
          SELECT shop, price FROM sale JOIN region USING (shop) UNION ALL SELECT shop, 1 FROM region) either
        GROUP BY shop;
      """;

  @Test
  void theyAreBuiltAndMaintainedAsTheEmbeddedDatabaseRecomputesThem(
      @TempDir Path one, @TempDir Path other) throws IOException {
    try (Project memory = built(one, Ledger.IN_MEMORY);
        Project oracle = built(other, Settings.DEFAULT)) {
      compare(memory, oracle);
      for (int seed = 1; seed <= 2; seed++) {
        memory.apply(sales(seed), Ledger.INCREMENTAL);
        oracle.apply(sales(seed), WriteOptions.of(Strategy.RECOMPUTE));
      }
      compare(memory, oracle);
    }
  }

  private static Project built(Path folder, Settings settings) throws IOException {
    Files.writeString(
        folder.resolve("main.dl"),
        "source sale(shop: int, kind: text, price: int). source region(shop: int).");
    Project project = Project.open(folder, settings);
    project.sync();
    Stream<Change> regions =
        LongStream.range(0, 900).mapToObj(shop -> Change.insert("region", shop));
    project.apply(Stream.concat(regions, sales(0)), WriteOptions.DEFAULT);
    Files.writeString(folder.resolve("views.sql"), VIEWS);
    project.sync(WriteOptions.of(Strategy.RECOMPUTE));
    return project;
  }

  private static Stream<Change> sales(long seed) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                Change.insert(
                    "sale",
                    random.nextLong(1000),
                    random.nextInt(9) == 0 ? null : "k" + random.nextInt(20),
                    random.nextLong(100_000)))
        .limit(seed == 0 ? ROWS : ROWS / 10);
  }

  private static void compare(Project memory, Project oracle) {
    try (Snapshot found = memory.snapshot();
        Snapshot expected = oracle.snapshot()) {
      for (String view : List.of("totals", "dearest", "of_both")) {
        assertThat(found.rows(view)).isNotEmpty().isEqualTo(expected.rows(view));
      }
    }
  }
}
