package dev.consort.project.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries, changes and edits at random. {@code -Dpool.seeds=N} runs more of them. */
class RandomQueriesTest {
  private static final int STEPS = 70;

  private Random random;
  private final List<Change> present = new ArrayList<>();

  String database() {
    return "";
  }

  int seeds() {
    return 3;
  }

  @Test
  void answersAreThoseWithoutAPool(@TempDir Path root) {
    Map<Stage.Way, Integer> ways = new EnumMap<>(Stage.Way.class);
    int seeds = Integer.getInteger("pool.seeds", seeds());
    for (int seed = 0; seed < seeds; seed++) {
      random = new Random(seed);
      present.clear();
      try (Shop shop = new Shop(root.resolve("seed" + seed), database())) {
        history(shop).forEach(stage -> ways.merge(stage.way(), 1, Integer::sum));
      }
    }
    assertThat(ways).containsOnlyKeys(Stage.Way.values());
    assertThat(ways.values()).as("%s", ways).allMatch(times -> times >= 2 * seeds);
  }

  private List<Stage> history(Shop shop) {
    edit(shop);
    // Nulls come only later, when entries have been made without them.
    shop.apply(insertions(60, false));
    List<Stage> stages = new ArrayList<>();
    List<String> asked = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      int roll = random.nextInt(100);
      if (roll < 22) {
        change(shop);
      } else if (roll < 26) {
        edit(shop);
      } else if (roll < 29) {
        shop.reopen(shop.settings.cacheSize());
      } else if (roll < 50 && !asked.isEmpty()) {
        stages.addAll(shop.ask(asked.get(Math.max(0, asked.size() - 1 - random.nextInt(4)))));
      } else {
        asked.add(query());
        stages.addAll(shop.ask(asked.get(asked.size() - 1)));
      }
    }
    return stages;
  }

  private void change(Shop shop) {
    List<Change> changes = new ArrayList<>();
    for (int left = random.nextInt(5); left > 0; left--) {
      changes.add(Shop.undo(present.remove(random.nextInt(present.size()))));
    }
    changes.addAll(insertions(random.nextInt(6), true));
    shop.apply(changes);
  }

  private List<Change> insertions(int count, boolean nulls) {
    List<Change> rows =
        Stream.generate(
                () ->
                    random.nextInt(6) == 0
                        ? Shop.store(value(nulls, 1, 2, 3, 4), value(nulls, "north", "south"))
                        : Shop.sale(
                            value(nulls, 1, 2, 3, 5),
                            value(nulls, "nut", "bolt", "nail"),
                            value(nulls, 1, 2, 3),
                            value(nulls, 0, 1, 2, 7),
                            value(nulls, "1.50", "2.25", "-4.00", "10.00")))
            .limit(count)
            .toList();
    present.addAll(rows);
    return rows;
  }

  /** Changes what {@code pick} means, or its columns, and which summary is on offer. */
  private void edit(Shop shop) {
    String columns = "store: int, item: text, month: int, quantity: int, amount: decimal(8,2)";
    String body = "sale(S, I, M, Q, A)" + pick("", ", Q > 0", ", M != 2", ", store(S, _)");
    shop.define(
        "pick.dl",
        pick(
            "relation pick(" + columns + "). pick(S, I, M, Q, A) :- " + body + ".",
            "relation pick(" + columns + "). pick(S, I, Q, M, A) :- " + body + ".",
            "relation pick(n: int, " + columns + "). pick(1, S, I, M, Q, A) :- " + body + "."));
    shop.offer(
        "spare.sql",
        "CREATE VIEW spare AS "
            + pick(
                "SELECT store, item, count(*) n, sum(amount) a FROM sale GROUP BY 1, 2",
                "SELECT item, month, max(amount) a FROM sale WHERE quantity > 0 GROUP BY ROLLUP (item, month)",
                "SELECT DISTINCT item, month FROM sale",
                "SELECT region, item, month, amount FROM sale JOIN store ON id = store"));
  }

  private String query() {
    String table = pick("sale", "sale", "sale", "pick");
    boolean joins = random.nextInt(3) == 0;
    String from =
        table + (joins ? pick(" JOIN", " JOIN", " LEFT JOIN") + " store ON id = store" : "");
    String key = joins ? pick("region", "item") : pick("item", "month", "store");
    String rows =
        " FROM " + from + pick("", " WHERE " + filter(), " WHERE " + filter() + " AND " + filter());
    String calls = call() + " AS x, " + call() + " AS y";
    return switch (random.nextInt(14)) {
      case 0 -> "SELECT DISTINCT " + key + ", quantity" + rows;
      case 1 -> "SELECT " + key + ", quantity" + rows;
      case 2 -> "SELECT " + key + ", amount" + rows + " ORDER BY 2 DESC LIMIT 4";
      case 3 -> "SELECT " + key + ", rank() OVER (PARTITION BY " + key + " ORDER BY amount)" + rows;
      case 4 ->
          "SELECT "
              + key
              + rows
              + pick(" EXCEPT", " UNION ALL")
              + " SELECT "
              + key
              + " FROM "
              + from
              + " WHERE "
              + filter();
      case 5, 6 -> "SELECT " + calls + rows;
      case 7 -> "SELECT " + key + ", " + calls + rows + " GROUP BY ROLLUP (" + key + ", quantity)";
      case 8 -> "SELECT " + key + ", " + calls + rows + " GROUP BY 1 HAVING count(*) > 2";
      default -> "SELECT " + key + ", " + calls + rows + " GROUP BY 1";
    };
  }

  private String filter() {
    int number = 1 + random.nextInt(3);
    return pick(
        "month = " + number,
        "month <= " + number,
        "quantity <> " + number,
        "month IS NULL",
        "item IN ('nut', 'bolt')",
        "NOT (item = 'nut')",
        "(month = " + number + " OR item LIKE 'n%')",
        "amount > 2");
  }

  private String call() {
    return random.nextInt(8) == 0
        ? pick("count(DISTINCT item)", "percentile_disc(0.5) WITHIN GROUP (ORDER BY amount)")
        : pick(
            "count(*)",
            "count(amount)",
            "sum(amount)",
            "sum(quantity)",
            "sum(quantity * amount)",
            "avg(amount)",
            "min(amount)",
            "max(item)",
            "bool_or(quantity > 1)",
            "count(*) FILTER (WHERE month = 2)");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @SafeVarargs
  private <T> T value(boolean nulls, T... choices) {
    return nulls && random.nextInt(5) == 0 ? null : choices[random.nextInt(choices.length)];
  }
}
