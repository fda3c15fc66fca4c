package dev.consort.benchmarks.postgres;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The application deletes scattered rows. Only the refresh that follows is timed, on both sides.
 */
@Command(
    name = "captured-deletion",
    description = "1%% of a captured table deleted under max, beside REFRESH.")
public final class CapturedDeletionSuite implements Callable<Integer> {
  private static final List<String> SETTINGS =
      Stream.concat(PostgresSuite.SETTINGS.stream(), PostgresCluster.LOGICAL.stream()).toList();

  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final String SOURCES =
      """
      source store(id: int, city: text) from table "public.store" with (capture = "%s").
      source product(id: int, category: text) from table "public.product" with (capture = "%1$s").
      source sale(id: int, store: int, product: int, amount: decimal(12,2)) from table "public.sale" with (capture = "%1$s").
      """;

  @Option(names = "--rows", description = "Sales (default: ${DEFAULT-VALUE}).")
  long rows = 2_000_000;

  @Option(names = "--runs", description = "Of each kind (default: ${DEFAULT-VALUE}).")
  int runs = 5;

  @Option(names = "--capture", split = ",", description = "Default: triggers,replication.")
  List<String> captures = new ArrayList<>();

  private long deleted;

  @Override
  public Integer call() throws Exception {
    var table = new RatioTable("1% of " + rows + " captured sales deleted, inside PostgreSQL");
    for (String capture : captures.isEmpty() ? List.of("triggers", "replication") : captures) {
      try (var cluster = PostgresCluster.start(SETTINGS);
          Connection connection = cluster.connect("postgres");
          var folder = Scratch.empty()) {
        Files.writeString(
            folder.path().resolve(Settings.FILE),
            "database = \"" + cluster.url("postgres") + "\"\n");
        Files.writeString(folder.path().resolve("sources.dl"), SOURCES.formatted(capture));
        Files.writeString(
            folder.path().resolve("view.sql"),
            "CREATE VIEW result AS " + Sales.View.GROUPS.query + ";\n");
        measure(capture, new PlainTables(connection, rows), folder.path(), table);
      }
    }
    table.print();
    return 0;
  }

  private void measure(String capture, PlainTables plain, Path folder, RatioTable table)
      throws Exception {
    try (Project project = Project.open(folder, Settings.read(folder))) {
      project.sync();
      plain.execute(
          "CREATE MATERIALIZED VIEW refreshed AS " + Sales.View.GROUPS.query + " WITH NO DATA");
      plain.execute("VACUUM ANALYZE");
      double first = Timing.millis(() -> project.refresh(WriteOptions.DEFAULT));
      System.out.printf(
          Locale.ROOT, "%s: the first refresh after the load took %.0f ms%n", capture, first);
      warmUp(plain, project);
      double[] warm = race(plain, 2, () -> project.refresh(WriteOptions.DEFAULT));
      table.add(capture + ", warm", warm[0], "REFRESH", warm[1]);
    }
    double[] fresh = race(plain, 1, () -> Checkout.consort(folder, "refresh"));
    table.add(capture + ", fresh process", fresh[0], "REFRESH", fresh[1]);
    String difference =
        "SELECT count(*) FROM ((TABLE refreshed EXCEPT ALL TABLE consort.result) UNION ALL (TABLE consort.result EXCEPT ALL TABLE refreshed)) s";
    if (plain.number(difference) != 0) {
      throw new IllegalStateException("Consort's view differs from the plain query");
    }
  }

  /**
   * A few large refreshes would leave Java interpreting most of the code. Nor can a slot move past
   * the first load until the server notes a place to restart from, which it does every 15 seconds.
   */
  private void warmUp(PlainTables plain, Project project) throws Exception {
    List<Object[]> extra = List.<Object[]>of(Sales.sale(rows));
    long end = System.nanoTime() + WARM_UP.toNanos();
    while (System.nanoTime() < end) {
      plain.insert(extra);
      project.refresh(WriteOptions.DEFAULT);
      plain.delete(extra);
      project.refresh(WriteOptions.DEFAULT);
    }
  }

  /** The medians of Consort and of {@code REFRESH}, which follow the same deletions. */
  private double[] race(PlainTables plain, int warmUps, Timing.Work refresh) throws Exception {
    double[] medians =
        Timing.mediansInTurn(
            warmUps,
            runs,
            () -> plain.delete(nextPercent()),
            refresh,
            () -> plain.execute("REFRESH MATERIALIZED VIEW refreshed"));
    return Arrays.copyOfRange(medians, 1, 3);
  }

  private List<Object[]> nextPercent() {
    long first = deleted;
    deleted += rows / 100;
    return LongStream.range(first, deleted)
        .mapToObj(number -> Sales.sale(number * PostgresSuite.STRIDE % rows))
        .toList();
  }
}
