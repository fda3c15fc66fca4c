package dev.consort.benchmarks.views;

import dev.consort.algebra.errors.Place;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.RowPattern;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Five years of sales in order of day, and a summary of 60 months by 100 categories by 40 regions.
 */
record Sales(long rows) {
  static final LocalDate FIRST_DAY = LocalDate.of(2021, 1, 1);
  static final LocalDate END = FIRST_DAY.plusYears(5);

  static final String QUERY =
      """
      SELECT s.month, p.category, t.region, count(*) AS sales, sum(s.amount) AS total,
             max(s.amount) AS largest, stddev(s.amount) AS spread,
             percentile_cont(0.5) WITHIN GROUP (ORDER BY s.amount) AS median
      FROM sale s JOIN product p ON p.id = s.product JOIN store t ON t.id = s.store
      GROUP BY s.month, p.category, t.region""";

  private static final String SOURCES =
      """
      source sale(id: int, day: date, month: int, product: int, store: int, amount: decimal(12,2)).
      source product(id: int, category: text).
      source store(id: int, region: text).
      """;

  private static final int PRODUCTS = 2000;
  private static final int STORES = 200;

  void build(Path folder) throws IOException {
    Files.writeString(folder.resolve("sources.dl"), SOURCES);
    try (Project project = Project.open(folder)) {
      project.sync();
      Stream<Change> dimensions =
          Stream.concat(
              LongStream.range(0, PRODUCTS)
                  .mapToObj(id -> Change.insert("product", id, "category " + id % 100)),
              LongStream.range(0, STORES)
                  .mapToObj(id -> Change.insert("store", id, "region " + id % 40)));
      project.apply(dimensions, WriteOptions.DEFAULT);
      for (LocalDate month = FIRST_DAY; month.isBefore(END); month = month.plusMonths(1)) {
        project.apply(in(YearMonth.from(month)), WriteOptions.DEFAULT);
      }
      Files.writeString(folder.resolve("summary.sql"), "CREATE VIEW summary AS " + QUERY + ";");
      project.sync();
    }
  }

  Stream<Change> in(YearMonth month) {
    return month.atDay(1).datesUntil(month.plusMonths(1).atDay(1)).flatMap(this::on);
  }

  Stream<Change> on(LocalDate day) {
    SplittableRandom random = new SplittableRandom(day.toEpochDay());
    return LongStream.range(firstId(day), firstId(day.plusDays(1)))
        .mapToObj(
            id ->
                Change.insert(
                    "sale",
                    id,
                    day,
                    number(YearMonth.from(day)),
                    random.nextLong(PRODUCTS),
                    random.nextLong(STORES),
                    BigDecimal.valueOf(random.nextLong(100_000), 2)));
  }

  static List<RowPattern> matching(LocalDate day) {
    return List.of(new RowPattern("sale", Map.of(1, day), Place.NOWHERE));
  }

  static List<RowPattern> matching(YearMonth month) {
    return List.of(new RowPattern("sale", Map.of(2, number(month)), Place.NOWHERE));
  }

  private long firstId(LocalDate day) {
    return rows * ChronoUnit.DAYS.between(FIRST_DAY, day) / ChronoUnit.DAYS.between(FIRST_DAY, END);
  }

  private static long number(YearMonth month) {
    return month.getYear() * 100L + month.getMonthValue();
  }
}
