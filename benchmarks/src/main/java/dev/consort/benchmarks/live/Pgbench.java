package dev.consort.benchmarks.live;

import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** pgbench's tables in a database of their own, and its built-in transaction. */
final class Pgbench implements AutoCloseable {
  /** pgbench never touches this branch or its account. */
  private static final String PROBED =
      "INSERT INTO pgbench_branches VALUES (0, 0); INSERT INTO pgbench_accounts VALUES (0, 0, 0)";

  private static final Pattern RATE = Pattern.compile("tps = ([0-9.]+)");

  private final PostgresCluster cluster;
  private final String url;
  private final Connection connection;
  private final Path script;

  /** So many clients, at so many transactions a second in all, or as fast as they can if 0. */
  record Load(int clients, int rate) {
    @Override
    public String toString() {
      return rate > 0
          ? rate + " transactions a second"
          : clients + (clients == 1 ? " client" : " clients") + " at full rate";
    }
  }

  Pgbench(PostgresCluster cluster, int scale) throws IOException, SQLException {
    String database = cluster.createDatabase();
    this.cluster = cluster;
    this.url = cluster.url(database);
    cluster.run("pgbench", "--initialize", "--quiet", "--scale=" + scale, url);
    connection = cluster.connect(database);
    execute(PROBED);
    // As a file it takes the scale as given, and does not count the probed branch.
    String builtIn = cluster.run("pgbench", "--show-script=tpcb-like");
    script =
        Files.writeString(
            cluster.folder().resolve(database + ".sql"),
            builtIn.replace(":scale", String.valueOf(scale)));
  }

  String url() {
    return url;
  }

  /** Gives the transactions a second. */
  double run(Load load, int seconds) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--no-vacuum",
                "--protocol=prepared",
                "--file=" + script,
                "--client=" + load.clients(),
                "--time=" + seconds));
    if (load.rate() > 0) {
      arguments.add("--rate=" + load.rate());
    }
    arguments.add(url);
    String report = cluster.run("pgbench", arguments.toArray(String[]::new));
    Matcher rate = RATE.matcher(report);
    if (!rate.find()) {
      throw new IOException("pgbench gave no rate:\n" + report);
    }
    return Double.parseDouble(rate.group(1));
  }

  /**
   * Sets the probed account's balance, and gives the {@link System#nanoTime} of asking to commit.
   */
  long commitBalance(long balance) throws SQLException {
    connection.setAutoCommit(false);
    execute("UPDATE pgbench_accounts SET abalance = " + balance + " WHERE aid = 0");
    long start = System.nanoTime();
    connection.setAutoCommit(true);
    return start;
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** A query's rows as sorted lines of CSV. */
  List<String> lines(String query) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        var line = new StringJoiner(",");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          line.add(rows.getString(column));
        }
        lines.add(line.toString());
      }
    }
    return lines.stream().sorted().toList();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
