package dev.consort.benchmarks.join;

import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.output.OutputFormat;
import dev.consort.join.JoinOptions;
import dev.consort.join.JoinProgress;
import dev.consort.join.files.FileJoin;
import dev.consort.join.files.JoinInput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Two CSV files, neither in key order: orders, and items that each belong to a random order. */
record Orders(Path orders, Path items, int itemCount) {
  /** A prime: stepping by it visits every order number once. */
  private static final long STRIDE = 2_147_483_647L;

  static Orders write(Path folder, int orderCount, int itemCount) throws IOException {
    var files = new Orders(folder.resolve("orders.csv"), folder.resolve("items.csv"), itemCount);
    var random = new Random(1);
    try (Writer out = Files.newBufferedWriter(files.orders)) {
      out.write("id,customer,day\n");
      for (int row = 0; row < orderCount; row++) {
        out.write(row * STRIDE % orderCount + ",customer " + random.nextInt(100_000));
        out.write(",2026-01-" + (10 + random.nextInt(20)) + "\n");
      }
    }
    try (Writer out = Files.newBufferedWriter(files.items)) {
      out.write("order_id,product,price\n");
      for (int row = 0; row < itemCount; row++) {
        out.write(random.nextInt(orderCount) + ",P" + random.nextInt(50_000));
        out.write("," + random.nextInt(1000) + "." + (10 + random.nextInt(90)) + "\n");
      }
    }
    return files;
  }

  JoinProgress join(JoinOptions options, OutputStream out) {
    var join = new FileJoin(input(orders, "id"), input(items, "order_id"), null, options);
    return join.run(new FileJoin.Destination(out, OutputFormat.CSV, false), progress -> {});
  }

  /** The same join for DuckDB, spared all guessing and parsing, and with its build side last. */
  String sql() {
    return "SELECT orders.*, items.* FROM %2$s items JOIN %1$s orders ON id = order_id"
        .formatted(
            scan(orders, "id: 'text', customer: 'text', day: 'text'"),
            scan(items, "order_id: 'text', product: 'text', price: 'text'"));
  }

  static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  private static String scan(Path file, String columns) {
    return "read_csv(%s, auto_detect = false, header = true, columns = {%s})"
        .formatted(literal(file), columns);
  }

  private static JoinInput input(Path file, String key) {
    return new JoinInput(Input.file(file), ReadOptions.DEFAULT, List.of(key));
  }
}
