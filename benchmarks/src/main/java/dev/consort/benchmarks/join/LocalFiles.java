package dev.consort.benchmarks.join;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.join.JoinOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** The first and the last row of a join of local files, beside DuckDB's, both warm. */
final class LocalFiles {
  private static final int SMALL_MEMORY = 100_000;

  private LocalFiles() {}

  static void run(int rows, List<Integer> itemsPerOrders, int runs) throws Exception {
    var table = new RatioTable("Local files");
    var settings = new Properties();
    settings.setProperty("preserve_insertion_order", "false");
    try (var scratch = Scratch.empty();
        var database = DriverManager.getConnection("jdbc:duckdb:", settings);
        Statement statement = database.createStatement()) {
      for (int itemsPerOrder : itemsPerOrders) {
        Orders files = Orders.write(scratch.path(), rows, rows * itemsPerOrder);
        String size = String.format(Locale.ROOT, "%,d × %,d", rows, files.itemCount());
        Path ours = scratch.path().resolve("consort.csv");
        Path theirs = scratch.path().resolve("duckdb.csv");
        JoinOptions options = JoinOptions.defaults();
        double[] times =
            Timing.mediansInTurn(
                1,
                runs,
                () -> write(files, options, ours),
                () -> write(files, options.withMemoryRows(SMALL_MEMORY), ours),
                () -> statement.execute("COPY (" + files.sql() + ") TO " + Orders.literal(theirs)),
                () -> files.join(options.withLimit(1), OutputStream.nullOutputStream()),
                () -> firstRow(statement, files));
        if (Files.size(ours) != Files.size(theirs)) {
          throw new IllegalStateException("the two results differ in size");
        }
        table
            .add(size + ", first row", times[3], "DuckDB", times[4])
            .add(size + ", last row", times[0], "DuckDB", times[2])
            .add(size + ", last row, 100,000 in memory", times[1], "DuckDB", times[2]);
      }
    }
    table.print();
  }

  private static void write(Orders files, JoinOptions options, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      files.join(options, out);
    }
  }

  private static void firstRow(Statement statement, Orders files) throws Exception {
    try (ResultSet result = statement.executeQuery(files.sql() + " LIMIT 1")) {
      if (!result.next()) {
        throw new IllegalStateException("DuckDB found no row");
      }
    }
  }
}
