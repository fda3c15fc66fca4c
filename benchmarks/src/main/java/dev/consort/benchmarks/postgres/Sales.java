package dev.consort.benchmarks.postgres;

import java.math.BigDecimal;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A star of sales, 100 stores and 1,000 products. Every row follows from its number. */
final class Sales {
  static final int STORES = 100;
  static final int PRODUCTS = 1_000;

  /** The two views. Stores and 100 categories make 10,000 groups. */
  enum View {
    /** It has every table's key, without which pg_ivm would not index it. */
    JOIN(
        "SELECT sale.id, store.id AS store, product.id AS product, store.city, product.category, sale.amount",
        ""),
    GROUPS(
        "SELECT store.city, product.category, count(*) AS sales, sum(sale.amount) AS total,"
            + " max(sale.amount) AS largest",
        " GROUP BY store.city, product.category");

    final String query;

    View(String select, String grouping) {
      query =
          select
              + " FROM sale JOIN store ON store.id = sale.store"
              + " JOIN product ON product.id = sale.product"
              + grouping;
    }
  }

  private Sales() {}

  static Object[] sale(long id) {
    var random = new java.util.SplittableRandom(id);
    return new Object[] {
      id,
      random.nextLong(STORES),
      random.nextLong(PRODUCTS),
      BigDecimal.valueOf(random.nextLong(100_000), 2)
    };
  }

  static Stream<Object[]> stores() {
    return LongStream.range(0, STORES).mapToObj(id -> new Object[] {id, "city " + id});
  }

  static Stream<Object[]> products() {
    return LongStream.range(0, PRODUCTS).mapToObj(id -> new Object[] {id, "category " + id % 100});
  }

  static String csv(Stream<Object[]> rows) {
    return rows.map(
            row -> Stream.of(row).map(String::valueOf).collect(Collectors.joining(",")) + "\n")
        .collect(Collectors.joining());
  }
}
