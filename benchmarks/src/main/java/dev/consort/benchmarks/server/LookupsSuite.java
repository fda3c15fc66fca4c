package dev.consort.benchmarks.server;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.testing.PostgresCluster;
import dev.consort.wire.SqlPort;
import dev.consort.wire.SqlPortOptions;
import dev.consort.wire.protocol.Passwords;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same pgbench scripts against the SQL port in memory, and against a table of PostgreSQL's. */
@Command(name = "lookups", description = "Prepared lookups through the SQL port, under pgbench.")
public final class LookupsSuite implements Callable<Integer> {
  private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");
  private static final int WARM_UP_SECONDS = 6;

  @Option(names = "--rows", description = "The rows of the table (default: 1000000).")
  int rows = 1_000_000;

  @Option(names = "--seconds", description = "How long each run takes (default: 5).")
  int seconds = 5;

  @Option(names = "--changes", description = "Updates a second beside the lookups (default: 500).")
  int changes = 500;

  @Override
  public Integer call() throws Exception {
    try (Scratch scratch = Scratch.empty();
        PostgresCluster postgres = PostgresCluster.start(List.of("shared_buffers=512MB"))) {
      Files.writeString(scratch.path().resolve("consort.toml"), "database = \"memory\"\n");
      Files.writeString(
          scratch.path().resolve("main.dl"), "source account(id: int, name: text, balance: int).");
      String pick = "\\set id random(1, " + rows + ")\n";
      Files.writeString(
          postgres.folder().resolve("read"),
          pick + "SELECT name, balance FROM account WHERE id = :id;\n");
      Files.writeString(
          postgres.folder().resolve("write"),
          pick + "UPDATE account SET balance = balance + 1 WHERE id = :id;\n");
      try (Connection connection = postgres.connect("postgres");
          Statement statement = connection.createStatement()) {
        statement.execute(
            "CREATE TABLE account AS SELECT n::bigint AS id, 'name ' || n AS name, 0::bigint AS balance FROM generate_series(1, "
                + rows
                + ") n");
        statement.execute("CREATE INDEX ON account (id)");
        statement.execute("VACUUM ANALYZE account");
        statement.execute("CHECKPOINT");
      }
      var passwords = new Passwords(postgres.password(), UUID.randomUUID().toString());
      var options = new SqlPortOptions("127.0.0.1", 0, passwords, null, Throwable::printStackTrace);
      try (Project project = Project.open(scratch.path());
          var port = new SqlPort(project, options)) {
        project.sync();
        project.apply(
            LongStream.rangeClosed(1, rows)
                .mapToObj(id -> Change.insert("account", id, "name " + id, 0L)),
            WriteOptions.DEFAULT);
        compare(postgres, port.port());
      }
    }
    return 0;
  }

  private void compare(PostgresCluster postgres, int port) throws IOException {
    for (int each : List.of(port, postgres.port())) {
      Process writer = pgbench(postgres, each, "write", 1, WARM_UP_SECONDS);
      rate(pgbench(postgres, each, "read", 1, WARM_UP_SECONDS));
      rate(writer);
    }
    RatioTable table = new RatioTable("1,000 prepared lookups among " + rows + " rows");
    for (boolean isChanging : List.of(false, true)) {
      for (int clients : List.of(1, 4)) {
        table.add(
            clients
                + (clients == 1 ? " client" : " clients")
                + (isChanging ? ", beside updates" : ""),
            millis(postgres, port, clients, isChanging),
            "PostgreSQL",
            millis(postgres, postgres.port(), clients, isChanging));
      }
    }
    table.print();
  }

  private double millis(PostgresCluster postgres, int port, int clients, boolean isChanging)
      throws IOException {
    Process writer =
        isChanging ? pgbench(postgres, port, "write", 1, seconds, "--rate=" + changes) : null;
    double lookups = rate(pgbench(postgres, port, "read", clients, seconds));
    if (writer != null) {
      String server = port == postgres.port() ? "PostgreSQL" : "Consort";
      System.out.printf(Locale.ROOT, "%s took %.0f updates a second%n", server, rate(writer));
    }
    return 1e6 / lookups;
  }

  private static Process pgbench(
      PostgresCluster postgres, int port, String script, int clients, int time, String... more)
      throws IOException {
    ProcessBuilder command =
        postgres.command(
            "pgbench",
            "--no-vacuum",
            "--protocol=prepared",
            "--host=127.0.0.1",
            "--port=" + port,
            "--username=postgres",
            "--file=" + script,
            "--client=" + clients,
            "--time=" + time);
    command.command().addAll(List.of(more));
    command
        .environment()
        .putAll(Map.of("PGPASSWORD", postgres.password(), "PGDATABASE", "postgres"));
    return command.redirectErrorStream(true).start();
  }

  private static double rate(Process pgbench) throws IOException {
    String printed = new String(pgbench.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    Matcher rate = RATE.matcher(printed);
    if (pgbench.onExit().join().exitValue() != 0 || !rate.find()) {
      throw new IOException("pgbench failed:\n" + printed);
    }
    return Double.parseDouble(rate.group(1));
  }
}
