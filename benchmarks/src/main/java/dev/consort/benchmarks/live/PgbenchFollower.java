package dev.consort.benchmarks.live;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.server.RunningServer;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;

/** Something that hears of the changes to pgbench's accounts and branches, until it is closed. */
interface PgbenchFollower extends AutoCloseable {
  String VIEW =
      "SELECT b.bid, count(*) AS accounts, sum(a.abalance) AS total, max(a.abalance) AS richest"
          + " FROM pgbench_accounts a JOIN pgbench_branches b ON a.bid = b.bid GROUP BY b.bid";

  CommitProbe probe();

  /** PostgreSQL's own {@code pg_recvlogical}, printing the same messages into a pipe. */
  static PgbenchFollower bare(PostgresCluster cluster, Pgbench database) throws Exception {
    database.execute("CREATE PUBLICATION bare FOR TABLE pgbench_accounts, pgbench_branches");
    database.execute("SELECT pg_create_logical_replication_slot('bare', 'pgoutput')");
    Process client =
        cluster
            .command(
                "pg_recvlogical",
                "--dbname=" + database.url(),
                "--slot=bare",
                "--start",
                "--no-loop",
                "--file=-",
                "--option=proto_version=1",
                "--option=publication_names=bare")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    var probe =
        new CommitProbe(
            database, new InputStreamReader(client.getInputStream(), StandardCharsets.ISO_8859_1));
    return new PgbenchFollower() {
      @Override
      public CommitProbe probe() {
        return probe;
      }

      @Override
      public void close() throws SQLException {
        client.destroyForcibly().onExit().join();
        database.execute(
            "SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots WHERE slot_name = 'bare'");
        database.execute("SELECT pg_drop_replication_slot('bare'); DROP PUBLICATION bare");
      }
    };
  }

  /** {@code consort serve} with a subscriber. Closing it checks its view against the query. */
  static PgbenchFollower consort(Pgbench database, String engine, String capture)
      throws IOException {
    Scratch folder = Scratch.empty();
    String options =
        "with (capture = \"%s\", database = \"%s\")".formatted(capture, database.url());
    Files.writeString(folder.path().resolve(Settings.FILE), "database = \"" + engine + "\"\n");
    Files.writeString(
        folder.path().resolve("sources.dl"),
        """
        source pgbench_accounts(aid: int, bid: int, abalance: int) from table "pgbench_accounts" %s.
        source pgbench_branches(bid: int) from table "pgbench_branches" %1$s.
        """
            .formatted(options));
    Files.writeString(folder.path().resolve("views.sql"), "CREATE VIEW totals AS " + VIEW + ";\n");
    var server = new RunningServer(folder.path());
    var probe = new CommitProbe(database, server.subscribe("?relation=totals"));
    return new PgbenchFollower() {
      @Override
      public CommitProbe probe() {
        return probe;
      }

      @Override
      public void close() throws Exception {
        try (folder) {
          try (server) {
            probe.millis();
            String shown = Checkout.consort(folder.path(), "show", "totals", "--format=csv");
            if (!shown.lines().skip(1).sorted().toList().equals(database.lines(VIEW))) {
              throw new IllegalStateException("Consort's view differs from the plain query");
            }
          }
          Checkout.consort(folder.path(), "uninstall");
        }
      }
    };
  }
}
