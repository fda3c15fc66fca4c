package dev.consort.benchmarks.views;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.Tpch;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whole writes under all 22 views, against running the queries that they reach again. */
@Command(name = "tpch-memory", description = "The TPC-H queries as views in memory.")
public final class MemoryTpchSuite implements Callable<Integer> {
  private static final Settings IN_MEMORY = Settings.DEFAULT.with("memory", null);

  /** These read neither orders nor their lines. */
  private static final Set<Integer> UNREACHED = Set.of(2, 11, 16);

  @Option(names = "--scale", description = "The scale factor (default: ${DEFAULT-VALUE}).")
  double scale = 1;

  @Option(names = "--runs", description = "Timed batches (default: ${DEFAULT-VALUE}).")
  int runs = 15;

  @Option(names = "--scattered", description = "Change orders all over the tables.")
  boolean scattered;

  @Option(names = "--views", description = "Also print what each view takes of a batch.")
  boolean showsViews;

  @Override
  public Integer call() throws Exception {
    double plain = plainMillis();
    try (Scratch scratch = Scratch.empty()) {
      Orders orders = new Orders(scale, scattered, 2 * runs + 4);
      orders.build(scratch.path(), IN_MEMORY);
      try (Project project = Project.open(scratch.path(), IN_MEMORY)) {
        batchMillis(project, orders);
        double batch = batchMillis(project, orders);
        oneOrderMillis(project, orders);
        double one = oneOrderMillis(project, orders);
        Samples.requireVerified(project);
        new RatioTable("TPC-H in memory")
            .add("0.1% of the orders", batch, "the plain queries in DuckDB", plain)
            .add("one order", one, "the plain queries in DuckDB", plain)
            .print();
      }
    }
    return 0;
  }

  private double batchMillis(Project project, Orders orders) throws Exception {
    Stopwatch watch = new Stopwatch();
    WriteOptions options = WriteOptions.DEFAULT.reportingTo(watch::turnTo);
    double[] times = new double[runs];
    for (int run = 0; run < runs; run++) {
      List<Change> changes = orders.next();
      times[run] = Timing.millis(() -> project.apply(changes.stream(), options));
      watch.turnTo("");
    }
    for (int query = 1; showsViews && query <= Tpch.QUERIES; query++) {
      System.out.printf("q%d: %.1f ms%n", query, watch.millis("computing q" + query) / runs);
    }
    return Timing.median(times);
  }

  /** Each write inserts or deletes an order with its lines. */
  private static double oneOrderMillis(Project project, Orders orders) throws Exception {
    Collection<List<Change>> byOrder =
        Stream.concat(orders.next().stream(), orders.next().stream())
            .collect(Collectors.groupingBy(change -> String.valueOf(change.row().get(0))))
            .values();
    double[] times = new double[byOrder.size()];
    int write = 0;
    for (List<Change> order : byOrder) {
      times[write++] = Timing.millis(() -> project.apply(order.stream(), WriteOptions.DEFAULT));
    }
    return Timing.median(times);
  }

  private double plainMillis() throws Exception {
    try (Scratch scratch = Scratch.empty()) {
      new Orders(scale, scattered, 0).load(scratch.path(), Settings.DEFAULT);
      try (PlainQueries plain = new PlainQueries(scratch.path())) {
        Timing.Work all =
            () -> {
              for (int query = 1; query <= Tpch.QUERIES; query++) {
                if (!UNREACHED.contains(query)) {
                  plain.millis(Tpch.query(query));
                }
              }
            };
        return Timing.mediansInTurn(1, 3, all)[0];
      }
    }
  }
}
