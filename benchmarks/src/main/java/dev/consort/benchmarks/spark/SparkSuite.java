package dev.consort.benchmarks.spark;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Scratch;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One day's change against {@code recompute}, on tables of several sizes whose days are alike. */
@Command(
    name = "spark",
    description = "A sales star on a Spark master and two workers. Fetches Spark on first use.")
public final class SparkSuite implements Callable<Integer> {
  private static final String LINE = "| %s | %s | %s | %s | %s | %s | %s |%n";
  private static final double MEGABYTE = 1e6;

  @Option(
      names = "--rows",
      split = ",",
      defaultValue = "2000000,6000000",
      description = "Sales, in rising sizes (default: ${DEFAULT-VALUE}).")
  List<Long> sizes = List.of();

  @Option(names = "--day", description = "Sales a day (default: ${DEFAULT-VALUE}).")
  int salesADay = 55_000;

  @Option(
      names = "--runs",
      description = "Timed runs of each incremental change (default: ${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(
      names = "--kill-rows",
      description =
          "Sales while processes are killed, or 0 to kill none (default: ${DEFAULT-VALUE}).")
  long killRows = 2_000_000;

  @Option(names = "--spark-only", description = "Leave out the embedded database.")
  boolean sparkOnly;

  private interface Edit {
    void make() throws IOException;
  }

  private record Sample(double seconds, Method method, EventLog.@Nullable Totals totals) {}

  @Override
  public Integer call() throws Exception {
    try (Scratch scratch = Scratch.empty();
        var cluster = new LoopbackCluster(scratch.path().resolve("cluster"))) {
      Path root = scratch.path();
      System.out.println("## A sales star on Spark\n");
      System.out.printf(LINE, "sales", "engine", "work", "time", "jobs", "read", "shuffled");
      System.out.println("|---".repeat(7) + "|");
      var star = new Star(root.resolve("star"), salesADay);
      for (long size : sizes) {
        star.growTo(size);
        var log = new EventLog(root.resolve("events" + size));
        measure(star, size, cluster.url(root.resolve("warehouse" + size)) + log.options(), log);
        if (!sparkOnly) {
          Files.deleteIfExists(star.folder().resolve(".consort/consort.duckdb"));
          measure(star, size, "", null);
        }
      }
      System.out.println();
      if (killRows > 0) {
        var small = new Star(root.resolve("killed"), salesADay);
        small.growTo(killRows);
        new Kills(cluster, small, root.resolve("warehouse"), new EventLog(root.resolve("events")))
            .run();
      }
    }
    return 0;
  }

  private void measure(Star star, long size, String url, @Nullable EventLog log) throws Exception {
    try (Project project = Project.open(star.folder(), Settings.DEFAULT.with(url, null))) {
      print(size, "first build", sync(project, () -> {}, Strategy.AUTO, log));
      print(size, "a new day", median(project, star::addDay, log));
      print(size, "a corrected day", median(project, star::correctDay, log));
      Star.require(project, star.expected());
      print(size, "a new day", sync(project, star::addDay, Strategy.RECOMPUTE, log));
      Star.require(project, star.expected());
    }
  }

  /** After one run that warms up. */
  private Sample median(Project project, Edit edit, @Nullable EventLog log) throws Exception {
    sync(project, edit, Strategy.INCREMENTAL, log);
    List<Sample> samples = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      samples.add(sync(project, edit, Strategy.AUTO, log));
    }
    samples.sort(Comparator.comparingDouble(Sample::seconds));
    return samples.get(runs / 2);
  }

  private static Sample sync(Project project, Edit edit, Strategy strategy, @Nullable EventLog log)
      throws Exception {
    edit.make();
    EventLog.Totals before = log == null ? null : log.totals();
    long start = System.nanoTime();
    Method method = project.sync(WriteOptions.of(strategy)).relation("summary").strategy();
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Sample(
        seconds, method, log == null || before == null ? null : log.totals().since(before));
  }

  private static void print(long size, String work, Sample sample) {
    EventLog.Totals totals = sample.totals();
    System.out.printf(
        LINE,
        String.format(Locale.ROOT, "%,d", size),
        totals == null ? "embedded" : "Spark",
        work + ", " + sample.method(),
        String.format(Locale.ROOT, "%.2f s", sample.seconds()),
        totals == null ? "" : totals.jobs(),
        totals == null ? "" : megabytes(totals.read()),
        totals == null ? "" : megabytes(totals.shuffled()));
  }

  private static String megabytes(long bytes) {
    return String.format(Locale.ROOT, "%,.1f MB", (double) bytes / MEGABYTE);
  }
}
