package dev.consort.benchmarks.live;

import dev.consort.benchmarks.RatioTable;
import dev.consort.testing.PostgresCluster;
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

  /** pgbench and its backend take turns, so together they leave a core free. */
  private static final Pgbench.Load ONE_CLIENT = new Pgbench.Load(1, 0);

  private static final List<String> RIVALS = List.of("replication", "triggers", "pg_recvlogical");
  private static final int PERIODS = 5;

  enum Part {
    LATENCY,
    THROUGHPUT,
    LAG
  }

  @Option(names = "--parts", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  List<Part> parts = new ArrayList<>();

  @Option(
      names = "--rivals",
      split = ",",
      description = "For throughput: replication, triggers, pg_recvlogical.")
  List<String> rivals = new ArrayList<>();

  @Option(names = "--scale", description = "100,000 accounts each (default: ${DEFAULT-VALUE}).")
  int scale = 10;

  @Option(names = "--seconds", description = "Of each short run (default: ${DEFAULT-VALUE}).")
  int seconds = 20;

  @Option(
      names = "--warm-up",
      description = "Seconds for a new server (default: ${DEFAULT-VALUE}).")
  int warmUp = 30;

  @Option(names = "--lag-seconds", description = "Of the long run (default: ${DEFAULT-VALUE}).")
  int lagSeconds = 600;

  @Option(names = "--clients", description = "Of the long run (default: ${DEFAULT-VALUE}).")
  int clients = 8;

  @Option(names = "--rate", description = "A light load, per second (default: ${DEFAULT-VALUE}).")
  int rate = 200;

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
      if (wants(Part.LATENCY)) {
        latency(cluster, database);
      }
      if (wants(Part.THROUGHPUT)) {
        throughput(cluster, database);
      }
      if (wants(Part.LAG)) {
        lag(database);
      }
    }
    return 0;
  }

  private boolean wants(Part part) {
    return parts.isEmpty() || parts.contains(part);
  }

  private void latency(PostgresCluster cluster, Pgbench database) throws Exception {
    List<Pgbench.Load> loads = List.of(new Pgbench.Load(1, rate), ONE_CLIENT);
    List<CommitProbe.Samples> bare = new ArrayList<>();
    try (PgbenchFollower client = PgbenchFollower.bare(cluster, database)) {
      for (Pgbench.Load load : loads) {
        bare.add(client.probe().under(load, seconds));
      }
    }
    var table = new RatioTable("From a commit to a subscriber");
    try (PgbenchFollower consort = warmed(database, "replication")) {
      for (Pgbench.Load load : loads) {
        CommitProbe.Samples own = consort.probe().under(load, seconds);
        CommitProbe.Samples other = bare.get(loads.indexOf(load));
        table.add(load + ", median", own.percentile(50), "pg_recvlogical", other.percentile(50));
        table.add(
            load + ", 99th percentile", own.percentile(99), "pg_recvlogical", other.percentile(99));
      }
    }
    table.print();
  }

  /** A table ages as it is updated, so each rival is set beside the runs just before and after. */
  private void throughput(PostgresCluster cluster, Pgbench database) throws Exception {
    System.out.println("## pgbench, " + ONE_CLIENT + "\n");
    System.out.println(
        "| followed by | transactions a second | alone | change |\n|---|---|---|---|");
    double before = database.run(ONE_CLIENT, seconds);
    for (String rival : rivals.isEmpty() ? RIVALS : rivals) {
      double followed;
      try (PgbenchFollower unused =
          rival.equals("pg_recvlogical")
              ? PgbenchFollower.bare(cluster, database)
              : warmed(database, rival)) {
        followed = database.run(ONE_CLIENT, seconds);
      }
      double after = database.run(ONE_CLIENT, seconds);
      printRate(rival, followed, (before + after) / 2);
      before = after;
    }
    if (database
        .lines("SELECT name FROM pg_available_extensions WHERE name = 'pg_ivm'")
        .isEmpty()) {
      System.out.println("\npg_ivm is not installed in this PostgreSQL, so it is left out.");
    } else {
      database.execute(
          "CREATE EXTENSION pg_ivm; SELECT pgivm.create_immv('peer', '"
              + PgbenchFollower.VIEW
              + "')");
      printRate("pg_ivm", database.run(ONE_CLIENT, seconds), before);
      database.execute("DROP TABLE peer");
    }
    System.out.println();
  }

  private void lag(Pgbench database) throws Exception {
    var load = new Pgbench.Load(clients, 0);
    try (PgbenchFollower consort = warmed(database, "replication")) {
      CommitProbe.Samples samples = consort.probe().under(load, lagSeconds);
      System.out.printf(
          Locale.ROOT, "## Lag under %s, %,.0f transactions a second%n%n", load, samples.rate());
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

  private PgbenchFollower warmed(Pgbench database, String capture) throws Exception {
    PgbenchFollower consort = PgbenchFollower.consort(database, engine, capture);
    consort.probe().millis();
    consort.probe().under(ONE_CLIENT, warmUp);
    return consort;
  }

  private static void printRate(String rival, double followed, double alone) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %+.0f%% |%n",
        rival,
        followed,
        alone,
        100 * (followed / alone - 1));
  }
}
