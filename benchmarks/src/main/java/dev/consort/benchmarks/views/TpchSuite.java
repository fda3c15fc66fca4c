package dev.consort.benchmarks.views;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.Tpch;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** All 22 queries are views of one project, and each is timed within the same writes. */
@Command(name = "tpch", description = "The TPC-H queries as views, while orders come and go.")
public final class TpchSuite implements Callable<Integer> {
  private static final String WRITE = "the whole write";
  private static final int WARM_UPS = 3;

  @Option(names = "--scale", description = "The scale factor (default: ${DEFAULT-VALUE}).")
  double scale = 1;

  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 5;

  @Option(
      names = "--scattered",
      description = "Change orders all over the tables, not at their ends.")
  boolean scattered;

  private final Samples samples = new Samples();

  @Override
  public Integer call() throws Exception {
    try (Scratch scratch = Scratch.empty()) {
      Orders orders = new Orders(scale, scattered, WARM_UPS + 2 * runs);
      orders.build(scratch.path(), Settings.DEFAULT);
      measure(scratch.path(), orders);
      report();
    }
    return 0;
  }

  private void measure(Path folder, Orders orders) throws Exception {
    try (PlainQueries plain = new PlainQueries(folder);
        Project project = Project.open(folder, Settings.DEFAULT)) {
      for (int run = 0; run < WARM_UPS; run++) {
        project.apply(orders.next().stream(), WriteOptions.DEFAULT);
      }
      for (int run = 0; run < runs; run++) {
        for (Strategy strategy : List.of(Strategy.RECOMPUTE, Strategy.AUTO)) {
          List<Change> changes = orders.next();
          Stopwatch watch = new Stopwatch();
          WriteOptions options = WriteOptions.of(strategy).reportingTo(watch::turnTo);
          samples.time(WRITE, strategy, () -> project.apply(changes.stream(), options));
          for (int query = 1; query <= Tpch.QUERIES; query++) {
            samples.add("q" + query, strategy, watch.millis("computing q" + query));
          }
        }
        for (int query : reached()) {
          samples.addPlain("q" + query, plain.millis(Tpch.query(query)));
        }
      }
      Samples.requireVerified(project);
    }
  }

  private void report() {
    RatioTable maintained = new RatioTable("TPC-H, maintained");
    RatioTable recomputed = new RatioTable("TPC-H, recomputed");
    for (int query : reached()) {
      double recompute = time(query, Strategy.RECOMPUTE);
      maintained.add("q" + query, time(query, Strategy.AUTO), "`recompute`", recompute);
      recomputed.add("q" + query, recompute, "the plain query", samples.plainMedian("q" + query));
    }
    double recompute = mean(query -> time(query, Strategy.RECOMPUTE));
    maintained
        .add("geometric mean", mean(query -> time(query, Strategy.AUTO)), "`recompute`", recompute)
        .add(
            WRITE,
            samples.median(WRITE, Strategy.AUTO),
            "`recompute`",
            samples.median(WRITE, Strategy.RECOMPUTE))
        .print();
    recomputed
        .add(
            "geometric mean",
            recompute,
            "the plain query",
            mean(query -> samples.plainMedian("q" + query)))
        .print();
  }

  private double time(int query, Strategy strategy) {
    return samples.median("q" + query, strategy);
  }

  /** The queries that read orders or their lines. The others cost nothing either way. */
  private List<Integer> reached() {
    return IntStream.rangeClosed(1, Tpch.QUERIES)
        .filter(query -> time(query, Strategy.RECOMPUTE) > 0)
        .boxed()
        .toList();
  }

  private double mean(ToDoubleFunction<Integer> millis) {
    return Math.exp(reached().stream().mapToDouble(millis).map(Math::log).average().orElseThrow());
  }
}
