package dev.consort.benchmarks.capture;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One durable server. The two sides of each comparison take turns. */
@Command(name = "capture", description = "Captured tables: refreshes, and the cost to writers.")
public final class CaptureSuite implements Callable<Integer> {
  private static final List<String> SETTINGS =
      List.of("shared_buffers=1GB", "max_wal_size=16GB", "checkpoint_timeout=1h");
  private static final String CAPTURE = "capture = \"triggers\"";
  private static final int BULK = 30_000;
  private static final int RUNS = 7;

  @Option(names = "--rows", description = "Rows of the larger table (default: ${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(names = "--writes-only", description = "Leave out the refreshes.")
  boolean writesOnly;

  /** Makes ready one timed write to a table. */
  private interface Write {
    Timing.Work to(SalesTable table) throws Exception;
  }

  /** A project that totals a table by store. */
  private record Totals(SalesTable table, Scratch folder, Project project)
      implements AutoCloseable {
    static Totals of(SalesTable table, String name, String options, Settings settings)
        throws Exception {
      var folder = Scratch.empty();
      Files.writeString(folder.path().resolve("sources.dl"), table.declaration(options));
      Files.writeString(
          folder.path().resolve("views.sql"),
          "CREATE VIEW totals AS SELECT store, sum(amount) AS total, count(*) AS sales FROM %s GROUP BY store;"
              .formatted(name));
      Project project = Project.open(folder.path(), settings);
      project.sync();
      return new Totals(table, folder, project);
    }

    double refreshMillis() throws Exception {
      table.insert(10, 1);
      table.update(10, 1);
      table.delete(10, 1);
      return Timing.millis(() -> project.refresh(WriteOptions.DEFAULT));
    }

    void requireCurrent() throws Exception {
      try (Snapshot snapshot = project.snapshot()) {
        BigDecimal total =
            snapshot.rows("totals").stream()
                .map(row -> new BigDecimal(String.valueOf(row.get(1))))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        if (total.compareTo(new BigDecimal(table.total())) != 0) {
          throw new IllegalStateException("Consort's totals differ from the table's");
        }
      }
    }

    @Override
    public void close() throws IOException {
      project.close();
      folder.close();
    }
  }

  @Override
  public Integer call() throws Exception {
    try (var cluster = PostgresCluster.start(SETTINGS);
        Connection connection = cluster.connect("postgres")) {
      String url = cluster.url("postgres");
      if (!writesOnly) {
        refreshes(connection, url);
      }
      var table = new RatioTable("The application's writes");
      writes(connection, url, false, table);
      writes(connection, url, true, table);
      table.print();
    }
    return 0;
  }

  private void refreshes(Connection connection, String url) throws Exception {
    var small = new SalesTable(connection, "small", false);
    var large = new SalesTable(connection, "large", false);
    small.insert(rows / 10, 1);
    large.insert(rows, 1);
    large.execute("VACUUM ANALYZE");
    var table = new RatioTable("A refresh after 30 changed rows, of " + rows);
    for (boolean isEmbedded : List.of(false, true)) {
      String home = isEmbedded ? "embedded project" : "project in the same database";
      String options = "with (" + CAPTURE + (isEmbedded ? ", database = \"" + url + "\")" : ")");
      Settings settings = Settings.DEFAULT.with(isEmbedded ? "" : url, null);
      try (var few = Totals.of(small, "small", options, settings.with(null, "few"));
          var many = Totals.of(large, "large", options, settings.with(null, "many"))) {
        var times = new double[2][21];
        for (int run = -20; run < times[0].length; run++) {
          times[0][Math.max(run, 0)] = few.refreshMillis();
          times[1][Math.max(run, 0)] = many.refreshMillis();
        }
        few.requireCurrent();
        many.requireCurrent();
        double captured = Timing.median(times[1]);
        table.add(home, captured, "a tenth of the rows", Timing.median(times[0]));

        Files.writeString(
            many.folder().path().resolve("sources.dl"),
            large.declaration(isEmbedded ? "with (database = \"" + url + "\")" : ""));
        many.project().sync();
        table.add(home, captured, "no capture", many.refreshMillis());
        many.requireCurrent();
      }
    }
    table.print();
  }

  private void writes(Connection connection, String url, boolean isPartitioned, RatioTable table)
      throws Exception {
    String name = isPartitioned ? "parted" : "whole";
    var plain = new SalesTable(connection, "plain_" + name, isPartitioned);
    var captured = new SalesTable(connection, name, isPartitioned);
    try (var totals =
        Totals.of(captured, name, "with (" + CAPTURE + ")", Settings.DEFAULT.with(url, name))) {
      var race = new Race(captured, plain, table, isPartitioned ? ", 4 partitions" : "");
      race.run("INSERT of 30,000 rows", sales -> () -> sales.insert(BULK, 1));
      race.run("COPY of 30,000 rows", sales -> sales.prepareCopy(BULK)::run);
      plain.execute("VACUUM ANALYZE " + name + ", plain_" + name);
      race.run("UPDATE of 30,000 rows", sales -> () -> sales.update(BULK, 1));
      race.run("DELETE of 30,000 rows", sales -> () -> sales.delete(BULK, 1));
      for (boolean commitsEach : isPartitioned ? List.of(false) : List.of(true, false)) {
        String how = commitsEach ? ", each committed" : " in one transaction";
        connection.setAutoCommit(commitsEach);
        race.run("200 one-row INSERTs" + how, sales -> () -> sales.insert(1, 200));
        race.run("200 one-row UPDATEs" + how, sales -> () -> sales.update(1, 200));
        race.run("200 one-row DELETEs" + how, sales -> () -> sales.delete(1, 200));
        connection.setAutoCommit(true);
      }
      totals.project().refresh(WriteOptions.DEFAULT);
      totals.requireCurrent();
    }
  }

  private record Race(SalesTable captured, SalesTable plain, RatioTable table, String suffix) {
    void run(String work, Write write) throws Exception {
      var times = new double[2][RUNS];
      for (int run = -1; run < RUNS; run++) {
        times[0][Math.max(run, 0)] = Timing.millis(write.to(captured));
        times[1][Math.max(run, 0)] = Timing.millis(write.to(plain));
      }
      table.add(work + suffix, Timing.median(times[0]), "no capture", Timing.median(times[1]));
    }
  }
}
