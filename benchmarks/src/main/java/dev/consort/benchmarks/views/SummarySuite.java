package dev.consort.benchmarks.views;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The workload of Palpanas, Sidle, Cochrane and Pirahesh. */
@Command(
    name = "summary",
    description = "A summary table with a median, as days and months come and go.")
public final class SummarySuite implements Callable<Integer> {
  private static final LocalDate LAST_DAY = Sales.END.minusDays(1);
  private static final List<Strategy> RIVALS = List.of(Strategy.AUTO, Strategy.RECOMPUTE);

  @Option(names = "--rows", description = "Sales (default: ${DEFAULT-VALUE}).")
  long rows = 10_000_000;

  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 5;

  private final Samples samples = new Samples();

  @Override
  public Integer call() throws Exception {
    try (Scratch scratch = Scratch.empty()) {
      Sales sales = new Sales(rows);
      sales.build(scratch.path());
      measure(scratch.path(), sales);
    }
    return 0;
  }

  private void measure(Path folder, Sales sales) throws Exception {
    warm(folder, sales);
    fresh(folder, sales);

    RatioTable table = new RatioTable("A summary table");
    compare(table, "insert a day");
    compare(table, "delete a day");
    compare(table, "delete a month");
    compare(table, "insert a day, fresh process");
    compare(table, "delete a day, fresh process");
    if (hasPlainQuery(folder)) {
      double recompute = samples.median("insert a day", Strategy.RECOMPUTE);
      double plain = samples.plainMedian("summary");
      table.add("insert a day by `recompute`", recompute, "the plain query", plain);
    }
    table.print();
  }

  /** The plain query runs on a copy of the embedded database. */
  private static boolean hasPlainQuery(Path folder) {
    return Settings.load(folder).namesDatabaseOf(Settings.DEFAULT);
  }

  private void compare(RatioTable table, String work) {
    double baseline = samples.median(work, Strategy.RECOMPUTE);
    table.add(work, samples.median(work, Strategy.AUTO), "`recompute`", baseline);
  }

  private void warm(Path folder, Sales sales) throws Exception {
    List<Change> day = sales.on(LAST_DAY).toList();
    if (hasPlainQuery(folder)) {
      try (PlainQueries plain = new PlainQueries(folder)) {
        plain.millis(Sales.QUERY);
        for (int run = 0; run < runs; run++) {
          samples.addPlain("summary", plain.millis(Sales.QUERY));
        }
      }
    }
    try (Project project = Project.open(folder)) {
      for (int run = 0; run < 2 * runs; run++) {
        project.delete(Sales.matching(LAST_DAY), WriteOptions.DEFAULT);
        project.apply(day.stream(), WriteOptions.DEFAULT);
      }
      YearMonth oldest = YearMonth.from(Sales.FIRST_DAY);
      for (int run = 0; run < runs; run++) {
        for (Strategy strategy : RIVALS) {
          WriteOptions options = WriteOptions.of(strategy);
          samples.time(
              "delete a day", strategy, () -> project.delete(Sales.matching(LAST_DAY), options));
          samples.time("insert a day", strategy, () -> project.apply(day.stream(), options));
          YearMonth month = oldest.plusMonths(run % 12L);
          samples.time(
              "delete a month", strategy, () -> project.delete(Sales.matching(month), options));
          project.apply(sales.in(month), WriteOptions.DEFAULT);
        }
      }
      Samples.requireVerified(project);
    }
  }

  private void fresh(Path folder, Sales sales) throws Exception {
    Path file = folder.resolve("day.csv");
    Stream<String> lines =
        sales
            .on(LAST_DAY)
            .map(sale -> sale.row().stream().map(String::valueOf).collect(Collectors.joining(",")));
    Files.write(
        file, Stream.concat(Stream.of("id,day,month,product,store,amount"), lines).toList());
    String pattern = "sale(day: date(\"" + LAST_DAY + "\"))";
    Checkout.consort(folder, "log");
    for (int run = 0; run < runs; run++) {
      for (Strategy strategy : RIVALS) {
        String option = "--strategy=" + strategy.name().toLowerCase(Locale.ROOT);
        samples.time(
            "delete a day, fresh process",
            strategy,
            () -> Checkout.consort(folder, "delete", pattern, option));
        samples.time(
            "insert a day, fresh process",
            strategy,
            () -> Checkout.consort(folder, "insert", "sale", file.toString(), option));
      }
    }
  }
}
