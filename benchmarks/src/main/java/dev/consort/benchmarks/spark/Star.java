package dev.consort.benchmarks.spark;

import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A file of sales for each day, two dimensions and a summary, which it also works out by itself.
 */
final class Star {
  private static final LocalDate FIRST_DAY = LocalDate.of(2021, 1, 1);
  private static final int PRODUCTS = 2000;
  private static final int CATEGORIES = 100;
  private static final int STORES = 200;
  private static final int REGIONS = 40;

  private static final String SOURCES =
      """
      source sale(id: int, day: date, month: int, product: int, store: int, amount: decimal(12,2))
          from "sales/*.csv".
      source product(id: int, category: text) from "product.csv".
      source store(id: int, region: text) from "store.csv".
      """;

  private static final String SUMMARY =
      """
      CREATE VIEW summary AS
      SELECT s.month, p.category, t.region,
             count(*) AS sales, sum(s.amount) AS total, max(s.amount) AS largest
      FROM sale s JOIN product p ON p.id = s.product JOIN store t ON t.id = s.store
      GROUP BY s.month, p.category, t.region;
      """;

  private interface Sales {
    void add(long id, int product, int store, long cents) throws IOException;
  }

  private final Path folder;
  private final int salesADay;

  /** For each day, how often it has been corrected. */
  private final List<Integer> revisions = new ArrayList<>();

  Star(Path folder, int salesADay) throws IOException {
    this.folder = folder;
    this.salesADay = salesADay;
    Files.createDirectories(folder.resolve("sales"));
    Files.writeString(folder.resolve("sources.dl"), SOURCES);
    Files.writeString(folder.resolve("summary.sql"), SUMMARY);
    dimension("product.csv", "category", PRODUCTS, CATEGORIES);
    dimension("store.csv", "region", STORES, REGIONS);
  }

  Path folder() {
    return folder;
  }

  long rows() {
    return (long) revisions.size() * salesADay;
  }

  void growTo(long rows) throws IOException {
    while (rows() < rows) {
      addDay();
    }
  }

  void addDay() throws IOException {
    revisions.add(0);
    write(revisions.size() - 1);
  }

  /** Gives every sale of a day in the middle another amount. */
  void correctDay() throws IOException {
    int day = revisions.size() / 2;
    revisions.set(day, revisions.get(day) + 1);
    write(day);
  }

  /** The rows that the summary must have. */
  Set<List<Object>> expected() throws IOException {
    Map<Integer, long[][]> months = new TreeMap<>();
    for (int day = 0; day < revisions.size(); day++) {
      long[][] groups =
          months.computeIfAbsent(month(day), month -> new long[CATEGORIES * REGIONS][3]);
      generate(
          day,
          (id, product, store, cents) -> {
            long[] group = groups[product % CATEGORIES * REGIONS + store % REGIONS];
            group[0]++;
            group[1] += cents;
            group[2] = Math.max(group[2], cents);
          });
    }
    Set<List<Object>> rows = new HashSet<>();
    months.forEach(
        (month, groups) -> {
          for (int key = 0; key < groups.length; key++) {
            long[] group = groups[key];
            if (group[0] > 0) {
              rows.add(
                  List.of(
                      (long) month,
                      "category " + key / REGIONS,
                      "region " + key % REGIONS,
                      group[0],
                      BigDecimal.valueOf(group[1], 2),
                      BigDecimal.valueOf(group[2], 2)));
            }
          }
        });
    return rows;
  }

  static void require(Project project, Set<List<Object>> expected) {
    try (Snapshot snapshot = project.snapshot()) {
      var rows = snapshot.rows("summary");
      if (rows.size() != expected.size() || !expected.equals(new HashSet<>(rows))) {
        throw new IllegalStateException("the summary is wrong at version " + snapshot.version());
      }
    }
  }

  private void write(int day) throws IOException {
    LocalDate date = FIRST_DAY.plusDays(day);
    String when = "," + date + "," + month(day) + ",";
    try (Writer out = Files.newBufferedWriter(folder.resolve("sales/" + date + ".csv"))) {
      out.write("id,day,month,product,store,amount\n");
      generate(
          day,
          (id, product, store, cents) ->
              out.write(
                  id + when + product + "," + store + "," + BigDecimal.valueOf(cents, 2) + "\n"));
    }
  }

  private void generate(int day, Sales sales) throws IOException {
    var keys = new SplittableRandom(day);
    var amounts = new SplittableRandom(-1 - day - ((long) revisions.get(day) << Integer.SIZE));
    for (int sale = 0; sale < salesADay; sale++) {
      sales.add(
          (long) day * salesADay + sale,
          keys.nextInt(PRODUCTS),
          keys.nextInt(STORES),
          amounts.nextLong(100_000));
    }
  }

  private void dimension(String file, String column, int rows, int values) throws IOException {
    Stream<String> lines =
        IntStream.range(0, rows).mapToObj(id -> id + "," + column + " " + id % values);
    Files.write(folder.resolve(file), Stream.concat(Stream.of("id," + column), lines).toList());
  }

  private static int month(int day) {
    LocalDate date = FIRST_DAY.plusDays(day);
    return date.getYear() * 100 + date.getMonthValue();
  }
}
