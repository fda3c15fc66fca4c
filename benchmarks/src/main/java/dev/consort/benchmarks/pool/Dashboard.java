package dev.consort.benchmarks.pool;

import dev.consort.project.Change;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Three years of sales, and four themes of questions whose constants and keys vary. */
record Dashboard(long rows) {
  static final String SOURCES =
      """
      source sale(id: int, day: date, product: int, store: int, channel: text, discount: int,
                  quantity: int, amount: decimal(12,2)).
      source product(id: int, category: text, brand: text).
      source store(id: int, region: text).
      """;

  private static final LocalDate FIRST_DAY = LocalDate.of(2023, 1, 1);
  private static final int DAYS = 1095;
  private static final int PRODUCTS = 2000;
  private static final int STORES = 200;
  private static final List<String> CHANNELS = List.of("shop", "web", "phone");

  Stream<Change> dimensions() {
    return Stream.concat(
        LongStream.range(0, PRODUCTS)
            .mapToObj(id -> Change.insert("product", id, "c" + id % 20, "b" + id % 97)),
        LongStream.range(0, STORES).mapToObj(id -> Change.insert("store", id, "r" + id % 8)));
  }

  Stream<Change> sales(long first, long end, int weight) {
    return LongStream.range(first, end)
        .mapToObj(this::sale)
        .map(sale -> new Change(sale.relation(), weight, sale.row(), sale.place()));
  }

  private Change sale(long id) {
    SplittableRandom random = new SplittableRandom(id);
    return Change.insert(
        "sale",
        id,
        FIRST_DAY.plusDays(id * DAYS / rows),
        random.nextLong(PRODUCTS),
        random.nextLong(STORES),
        CHANNELS.get(random.nextInt(CHANNELS.size())),
        5 * random.nextLong(6),
        1 + random.nextLong(10),
        BigDecimal.valueOf(random.nextLong(100_000), 2));
  }

  static String query(SplittableRandom random) {
    int year = 2023 + random.nextInt(3);
    return switch (random.nextInt(4)) {
      case 0 ->
          """
          SELECT %s, count(*) AS sales, sum(amount) AS revenue
          FROM sale JOIN product p ON p.id = product JOIN store s ON s.id = store
          WHERE extract(year FROM day) >= %d AND region <> 'r%d' GROUP BY 1"""
              .formatted(random.nextBoolean() ? "category" : "region", year, random.nextInt(8));
      case 1 ->
          """
          SELECT date_trunc('month', day) AS month, avg(amount) AS mean, stddev(amount) AS spread
          FROM sale JOIN store s ON s.id = store
          WHERE region IN ('r%d', 'r%d') AND channel <> '%s' GROUP BY 1 ORDER BY 1"""
              .formatted(random.nextInt(4), 4 + random.nextInt(4), CHANNELS.get(random.nextInt(3)));
      case 2 ->
          """
          SELECT brand, sum(amount) AS revenue, max(amount) AS largest
          FROM sale JOIN product p ON p.id = product
          WHERE discount <= %d GROUP BY brand ORDER BY revenue DESC LIMIT %d"""
              .formatted(5 * random.nextInt(6), 5 + random.nextInt(16));
      default ->
          """
          SELECT channel, discount, sum(quantity) AS items, avg(amount) AS mean
          FROM sale WHERE quantity BETWEEN %d AND %d GROUP BY ROLLUP (channel, discount)"""
              .formatted(1 + random.nextInt(5), 6 + random.nextInt(5));
    };
  }
}
