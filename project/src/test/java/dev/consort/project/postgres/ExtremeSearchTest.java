package dev.consort.project.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A group that loses its extreme finds the next in an index. PostgreSQL gives the answers. */
class ExtremeSearchTest {
  private static final String RULES =
      """
      source sale(store: int, kind: text, amount: decimal(6,2), items: int).
      source store(id: int, city: text).
      """;

  private static final String JOINED = " FROM sale JOIN store ON store.id = sale.store";

  /** The first five can be searched so. The ends of an index would give the rest wrong answers. */
  private static final List<String> VIEWS =
      List.of(
          "SELECT store, min(amount) AS least, max(amount) AS most FROM sale GROUP BY store",
          "SELECT city, kind, max(amount) AS most, count(*) AS n" + JOINED + " GROUP BY city, kind",
          "SELECT min(amount) AS least FROM sale",
          "SELECT kind, max(amount) AS most FROM sale WHERE items = 1 GROUP BY kind",
          "SELECT store, kind, max(amount) AS most FROM sale GROUP BY ROLLUP (store, kind)",
          "SELECT store, max(amount) AS most FROM sale WHERE items > 0 GROUP BY store",
          "SELECT store, max(amount) FILTER (WHERE items = 1) AS most FROM sale GROUP BY store",
          "SELECT store, max(amount) AS most, min(items) AS fewest FROM sale GROUP BY store",
          "SELECT store + items AS mixed, max(amount) AS most FROM sale GROUP BY 1",
          "SELECT store, max(amount * items) AS most FROM sale GROUP BY store");

  @Test
  void extremesAreDeletedAgainAndAgain(@TempDir Path folder) throws Exception {
    var views = new StringBuilder();
    VIEWS.forEach(
        query -> views.append("CREATE VIEW v%d AS %s;\n".formatted(VIEWS.indexOf(query), query)));
    try (var server = new Server(folder)) {
      Project project = server.write("rules.dl", RULES).write("views.sql", views.toString()).open();
      project.sync();
      project.apply(
          IntStream.range(0, 6).mapToObj(id -> Change.insert("store", id, "city " + id / 2)),
          WriteOptions.DEFAULT);
      var random = new Random(1);
      List<Object[]> sales = new ArrayList<>();
      IntStream.range(0, 1500).forEach(unused -> sales.add(sale(random)));
      // Once its one amount has gone, this group has only nulls.
      sales.add(new Object[] {7, "tea", new BigDecimal("99.00"), 1});
      sales.add(new Object[] {7, "tea", null, 1});
      project.apply(sales.stream().map(row -> Change.insert("sale", row)), WriteOptions.DEFAULT);
      sales.removeIf(row -> row[2] == null);
      sales.sort(Comparator.comparing(row -> (BigDecimal) row[2]));
      server.sql("SET search_path = consort");

      for (int count : List.of(1, 12, 150)) {
        List<Change> changes = new ArrayList<>();
        for (int row = 0; row < count; row++) {
          changes.add(Change.delete("sale", sales.remove(0)));
          changes.add(Change.delete("sale", sales.remove(sales.size() - 1)));
        }
        project.apply(changes.stream(), WriteOptions.of(Strategy.INCREMENTAL));
        for (String query : VIEWS) {
          assertThat(server.sql("SELECT CAST(v AS text) FROM v" + VIEWS.indexOf(query) + " v"))
              .as(query)
              .containsExactlyInAnyOrderElementsOf(
                  server.sql("SELECT CAST(v AS text) FROM (" + query + ") v"));
        }
      }
      assertThat(server.sql("SELECT indexdef FROM pg_indexes WHERE tablename = 'sale$rows'"))
          .filteredOn(index -> index.endsWith("c2)"))
          .hasSizeGreaterThanOrEqualTo(4);
    }
  }

  private static Object[] sale(Random random) {
    return new Object[] {
      random.nextInt(6),
      new String[] {"tea", "jam", null}[random.nextInt(3)],
      random.nextInt(10) == 0 ? null : BigDecimal.valueOf(random.nextInt(2000) - 1000, 2),
      random.nextInt(3)
    };
  }
}
