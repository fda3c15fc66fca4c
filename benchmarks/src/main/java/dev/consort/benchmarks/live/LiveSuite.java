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
  private static final String PG_IVM_AVAILABLE =
      "SELECT name FROM pg_available_extensions WHERE name = 'pg_ivm'";
  private static final int PERIODS = 5;

  enum Part {
    LATENCY,
    THROUGHPUT,
    LAG
  }

  enum Contender {
    PG_RECVLOGICAL("pg_recvlogical"),
    REPLICATION("Consort, by replication"),
    TRIGGERS("Consort, by triggers"),
    PG_IVM("pg_ivm");

    final String label;

    Contender(String label) {
      this.label = label;
    }
  }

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

  @Option(names = "--only", split = ",", description = "Of latency, throughput and lag.")
  List<Part> parts = List.of(Part.values());

  @Option(
      names = "--rivals",
      split = ",",
      description = "For the throughput, of pg_recvlogical, replication, triggers and pg_ivm.")
  List<Contender> rivals = List.of(Contender.values());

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
      if (parts.contains(Part.LATENCY)) {
        measureLatency(cluster, database);
      }
      if (parts.contains(Part.THROUGHPUT)) {
        measureThroughput(cluster, database);
      }
      if (parts.contains(Part.LAG)) {
        try (PgbenchFollower consort = warmed(database, REPLICATION)) {
          printLag(consort.probe().under(new Pgbench.Load(clients, 0), lagSeconds));
        }
      }
    }
    return 0;
  }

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

  private void measureLatency(PostgresCluster cluster, Pgbench database) throws Exception {
    List<CommitProbe.Samples> bare;
    try (PgbenchFollower client = PgbenchFollower.bare(cluster, database)) {
      bare = latency(client);
    }
    try (PgbenchFollower consort = warmed(database, REPLICATION)) {
      printLatency(latency(consort), bare);
    }
  }

  /** A table ages as it is updated, so each rival's rates are set beside those before and after. */
  private void measureThroughput(PostgresCluster cluster, Pgbench database) throws Exception {
    System.out.printf(
        "## pgbench's transactions a second, with one client%n%n"
            + "| followed by | asked for %d | change | at full rate | change |%n|---|---|---|---|---|%n",
        steadyRate);
    Rates before = rates(database);
    System.out.println(before.beside(before, "nothing"));
    for (Contender rival : rivals) {
      if (rival == Contender.PG_IVM && database.lines(PG_IVM_AVAILABLE).isEmpty()) {
        System.out.println("| pg_ivm | not installed in this PostgreSQL | | | |");
        continue;
      }
      Rates followed;
      try (AutoCloseable unused = follow(rival, cluster, database)) {
        followed = rates(database);
      }
      Rates after = rates(database);
      System.out.println(followed.beside(before.meanWith(after), rival.label));
      System.out.println(after.beside(after, "nothing"));
      before = after;
    }
    System.out.println();
  }

  private AutoCloseable follow(Contender rival, PostgresCluster cluster, Pgbench database)
      throws Exception {
    return switch (rival) {
      case PG_RECVLOGICAL -> PgbenchFollower.bare(cluster, database);
      case REPLICATION -> warmed(database, REPLICATION);
      case TRIGGERS -> warmed(database, "triggers");
      case PG_IVM -> {
        database.execute("CREATE EXTENSION pg_ivm");
        database.execute("SELECT pgivm.create_immv('peer', '" + PgbenchFollower.VIEW + "')");
        yield () -> database.execute("DROP TABLE peer; DROP EXTENSION pg_ivm");
      }
    };
  }

  private Rates rates(Pgbench database) throws IOException {
    return new Rates(
        database.run(new Pgbench.Load(1, steadyRate), seconds), database.run(ONE_CLIENT, seconds));
  }

  private List<Pgbench.Load> loads() {
    return List.of(new Pgbench.Load(1, rate), new Pgbench.Load(1, steadyRate), ONE_CLIENT);
  }

  private List<CommitProbe.Samples> latency(PgbenchFollower follower) throws Exception {
    List<CommitProbe.Samples> samples = new ArrayList<>();
    for (Pgbench.Load load : loads()) {
      samples.add(follower.probe().under(load, seconds));
    }
    return samples;
  }

  private PgbenchFollower warmed(Pgbench database, String capture) throws Exception {
    PgbenchFollower consort = PgbenchFollower.consort(database, engine, capture);
    consort.probe().millis();
    consort.probe().under(ONE_CLIENT, warmUp);
    return consort;
  }

  private void printLatency(List<CommitProbe.Samples> own, List<CommitProbe.Samples> bare) {
    var table = new RatioTable("From a commit to a subscriber");
    for (int percent : List.of(50, 99)) {
      String which = percent == 50 ? ", median" : ", 99th percentile";
      for (int load = 0; load < own.size(); load++) {
        table.add(
            loads().get(load) + which,
            own.get(load).percentile(percent),
            "pg_recvlogical",
            bare.get(load).percentile(percent));
      }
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
