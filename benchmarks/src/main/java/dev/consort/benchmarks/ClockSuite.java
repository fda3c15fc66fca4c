package dev.consort.benchmarks;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A tick of the clock under a window of 30 days, in the database that {@code CONSORT_DB} names. */
@Command(name = "clock", description = "A minute's tick under a window of 30 days.")
final class ClockSuite implements Callable<Integer> {
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final Duration SPAN = Duration.ofDays(60);
  private static final String VIEW =
      "CREATE VIEW recent AS SELECT shop, count(*) AS n, sum(amount) AS total FROM sale WHERE at > %s - interval '30 days' GROUP BY shop";

  @Option(names = "--rows", description = "Sales over 60 days (default: ${DEFAULT-VALUE}).")
  long rows = 10_000_000;

  @Option(names = "--ticks", description = "Timed ticks (default: ${DEFAULT-VALUE}).")
  int ticks = 201;

  @Option(names = "--postgres", description = "Run in a throwaway PostgreSQL.")
  boolean onPostgres;

  private Instant now = START;

  @Override
  public Integer call() throws Exception {
    try (Scratch scratch = Scratch.empty();
        PostgresCluster cluster = onPostgres ? PostgresCluster.start(List.of()) : null;
        Project project =
            Project.open(
                scratch.path(),
                Settings.load(scratch.path())
                    .with(cluster == null ? null : cluster.url("postgres"), null)
                    .withCacheSize(0))) {
      Path views = scratch.path().resolve("views.sql");
      Files.writeString(
          scratch.path().resolve("sale.dl"),
          "source sale(at: timestamptz, shop: int, amount: int).");
      project.sync();
      project.apply(LongStream.range(0, rows).mapToObj(this::sale), WriteOptions.DEFAULT);

      // The same view at a fixed time has none of the results that make a tick cheap.
      double plain =
          Timing.medianMillis(
              3,
              () -> Files.writeString(views, VIEW.formatted("timestamptz '" + tick() + "'")),
              () -> project.sync(WriteOptions.of(Strategy.RECOMPUTE)));
      Files.writeString(views, VIEW.formatted("now()"));
      double build = Timing.millis(() -> project.sync(WriteOptions.DEFAULT.at(now)));
      Timing.Work ticking = () -> project.refresh(WriteOptions.DEFAULT.at(tick()));
      double tick = Timing.mediansInTurn(ticks, ticks, ticking)[0];
      double recompute =
          Timing.medianMillis(
              3, () -> {}, () -> project.refresh(WriteOptions.of(Strategy.RECOMPUTE).at(tick())));
      System.out.printf(
          Locale.ROOT,
          """
          ## A tick, over %,d rows

          | work | time | a tick is |
          | --- | --- | --- |
          | a minute's tick | %.2f ms | |
          | the same with `recompute` | %.0f ms | %.0f× faster |
          | building the view at a fixed time | %.0f ms | %.0f× faster |
          | the first build with `now()` | %.0f ms | |
          """,
          rows,
          tick,
          recompute,
          recompute / tick,
          plain,
          plain / tick,
          build);
    }
    return 0;
  }

  private Change sale(long number) {
    Instant at =
        START.minus(SPAN.dividedBy(rows).multipliedBy(number)).truncatedTo(ChronoUnit.MICROS);
    return Change.insert("sale", at, number % 100, number % 997);
  }

  private Instant tick() {
    now = now.plusSeconds(60);
    return now;
  }
}
