package dev.consort.benchmarks.live;

import dev.consort.benchmarks.RatioTable;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One durable server. Each rival is alone on it while it is measured. */
@Command(name = "live", description = "Following a database under pgbench.")
public final class LiveSuite implements Callable<Integer> {
  private static final List<String> SETTINGS =
      Stream.concat(
              PostgresCluster.LOGICAL.stream(),
              Stream.of("shared_buffers=1GB", "max_wal_size=16GB", "checkpoint_timeout=1h"))
          .toList();

  /** pgbench and its backend take turns, so together they fill one core. */
  private static final Pgbench.Load ONE_CLIENT = new Pgbench.Load(1, 0);

  private static final String REPLICATION = "replication";
  private static final int PERIODS = 5;

  @Option(names = "--scale", description = "100,000 accounts each (default: ${DEFAULT-VALUE}).")
  int scale = 10;

  @Option(names = "--seconds", description = "Of each short run (default: ${DEFAULT-VALUE}).")
  int seconds = 20;

  @Option(
      names = "--warm-up",
      description = "Seconds for a new server (default: ${DEFAULT-VALUE}).")
  int warmUp = 90;

  @Option(names = "--lag-seconds", description = "Of the long run (default: ${DEFAULT-VALUE}).")
  int lagSeconds = 600;

  @Option(names = "--clients", description = "Of the long run (default: ${DEFAULT-VALUE}).")
  int clients = 8;

  @Option(names = "--rate", description = "A light load, per second (default: ${DEFAULT-VALUE}).")
  int rate = 200;

  @Option(names = "--no-triggers", description = "Leave triggers out of the throughput.")
  boolean withoutTriggers;

  @Option(
      names = "--steady-rate",
      description = "A rate that leaves a core (default: ${DEFAULT-VALUE}).")
  int steadyRate = 2000;

  @Option(names = "--engine", description = "Consort's database (default: ${DEFAULT-VALUE}).")
  String engine = "memory";

  @Override
  public Integer call() throws Exception {
    try (var cluster = PostgresCluster.start(SETTINGS);
        var database = new Pgbench(cluster, scale)) {
      // Each page's first change after a checkpoint is dearer, and would count against the first
      // rival.
      database.execute("UPDATE pgbench_accounts SET abalance = 0 WHERE aid % 30 = 1");
      database.execute("VACUUM ANALYZE");
      measure(cluster, database);
    }
    return 0;
  }

  /** What one rival's probes gave under a light load and under one client. */
  private record Latency(CommitProbe.Samples light, CommitProbe.Samples busy) {}

  /** pgbench's transactions a second, when asked for the steady rate and for all that it can do. */
  private record Rates(double steady, double full) {
    Rates meanWith(Rates other) {
      return new Rates((steady + other.steady) / 2, (full + other.full) / 2);
    }

    String beside(Rates alone, String rival) {
      return String.format(
          Locale.ROOT,
          "| %s | %,.0f | %+.0f%% | %,.0f | %+.0f%% |",
          rival,
          steady,
          100 * (steady / alone.steady - 1),
          full,
          100 * (full / alone.full - 1));
    }
  }

  /** A table ages as it is updated, so each rival's rates are set beside those before and after. */
  private void measure(PostgresCluster cluster, Pgbench database) throws Exception {
    List<String> lines = new ArrayList<>();
    Latency bare;
    Rates followed;
    try (PgbenchFollower client = PgbenchFollower.bare(cluster, database)) {
      bare = latency(client);
      followed = rates(database);
    }
    Rates before = rates(database);
    lines.add(before.beside(before, "nothing"));
    lines.add(followed.beside(before, "pg_recvlogical"));
    for (String capture :
        withoutTriggers ? List.of(REPLICATION) : List.of(REPLICATION, "triggers")) {
      try (PgbenchFollower consort = warmed(database, capture)) {
        followed = rates(database);
        if (capture.equals(REPLICATION)) {
          printLatency(latency(consort), bare);
          printLag(consort.probe().under(new Pgbench.Load(clients, 0), lagSeconds));
        }
      }
      Rates after = rates(database);
      lines.add(followed.beside(before.meanWith(after), "Consort, by " + capture));
      before = after;
    }
    if (database
        .lines("SELECT name FROM pg_available_extensions WHERE name = 'pg_ivm'")
        .isEmpty()) {
      lines.add("\npg_ivm is not installed in this PostgreSQL, so it is left out.");
    } else {
      database.execute("CREATE EXTENSION pg_ivm");
      database.execute("SELECT pgivm.create_immv('peer', '" + PgbenchFollower.VIEW + "')");
      lines.add(rates(database).beside(before, "pg_ivm"));
    }
    System.out.println("## pgbench's transactions a second, with one client\n");
    System.out.println(
        "| followed by | asked for "
            + steadyRate
            + " | change | at full rate | change |\n|---|---|---|---|---|");
    lines.forEach(System.out::println);
    System.out.println();
  }

  private Rates rates(Pgbench database) throws IOException {
    return new Rates(
        database.run(new Pgbench.Load(1, steadyRate), seconds), database.run(ONE_CLIENT, seconds));
  }

  private Latency latency(PgbenchFollower follower) throws Exception {
    CommitProbe.Samples light = follower.probe().under(new Pgbench.Load(1, rate), seconds);
    return new Latency(light, follower.probe().under(ONE_CLIENT, seconds));
  }

  private PgbenchFollower warmed(Pgbench database, String capture) throws Exception {
    PgbenchFollower consort = PgbenchFollower.consort(database, engine, capture);
    consort.probe().millis();
    consort.probe().under(ONE_CLIENT, warmUp);
    return consort;
  }

  private void printLatency(Latency own, Latency bare) {
    var table = new RatioTable("From a commit to a subscriber");
    for (int percent : List.of(50, 99)) {
      String which = percent == 50 ? ", median" : ", 99th percentile";
      table.add(
          new Pgbench.Load(1, rate) + which,
          own.light().percentile(percent),
          "pg_recvlogical",
          bare.light().percentile(percent));
      table.add(
          ONE_CLIENT + which,
          own.busy().percentile(percent),
          "pg_recvlogical",
          bare.busy().percentile(percent));
    }
    table.print();
  }

  private void printLag(CommitProbe.Samples samples) {
    System.out.printf(
        Locale.ROOT,
        "## Lag under %s, %,.0f transactions a second%n%n",
        new Pgbench.Load(clients, 0),
        samples.rate());
    System.out.println("| seconds | median | largest |\n|---|---|---|");
    for (int period = 0; period < PERIODS; period++) {
      double from = (double) period / PERIODS;
      double to = (period + 1.0) / PERIODS;
      System.out.printf(
          Locale.ROOT,
          "| %.0f to %.0f | %,.1f ms | %,.1f ms |%n",
          from * lagSeconds,
          to * lagSeconds,
          samples.percentile(from, to, 50),
          samples.percentile(from, to, 100));
    }
    System.out.println();
  }
}
