package dev.consort.project.pool;

import static dev.consort.project.pool.Shop.sale;
import static dev.consort.project.pool.Shop.store;
import static dev.consort.project.pool.Stage.Way.COMPUTED;
import static dev.consort.project.pool.Stage.Way.MAINTAINED;
import static dev.consort.project.pool.Stage.Way.REUSED;
import static dev.consort.project.pool.Stage.Way.REWRITTEN;
import static dev.consort.project.pool.Stage.Way.WIDENED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the pool does on every engine. {@link Shop#ask} checks each answer. */
abstract class PoolCases {
  static final String BY_ITEM = "SELECT item, sum(amount), max(quantity) FROM sale GROUP BY item";

  Shop shop;

  abstract String database();

  /** Makes the rows of every item unreadable, behind the pool's back. */
  abstract void damage() throws Exception;

  @BeforeEach
  void open(@TempDir Path root) {
    shop = new Shop(root, database());
    shop.apply(
        store(1, "north"),
        store(2, "south"),
        sale(1, "nut", 1, 2, "1.00"),
        sale(1, "nut", 1, 2, "1.00"),
        sale(2, "nut", 2, 0, "7.00"),
        sale(2, "bolt", 2, 5, "3.00"),
        sale(1, "bolt", 3, 1, "4.00"));
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void anEntryOutlivesItsProcessAndTakesInSeveralChangesWithNulls() {
    assertThat(shop.ways(BY_ITEM)).startsWith(COMPUTED);
    shop.reopen(shop.settings.cacheSize());
    assertThat(shop.ways(BY_ITEM)).startsWith(REUSED);
    shop.apply(sale(1, null, null, null, null));
    shop.apply(store(3, "west"));
    shop.apply(Shop.undo(sale(2, "bolt", 2, 5, "3.00")), sale(1, null, 1, 1, "2.00"));
    assertThat(shop.project.cache()).extracting(CachedResult::behind).contains(2L);
    assertThat(shop.ways(BY_ITEM)).startsWith(MAINTAINED);
    assertThat(shop.ways(BY_ITEM)).startsWith(REUSED);
  }

  @Test
  void aThemeIsWidenedWhenItComesAgainAndThenServesItsVariations() {
    String query = "SELECT %s, avg(amount) FROM sale JOIN store ON id = store WHERE %s GROUP BY 1";
    assertThat(shop.ways(query.formatted("region", "month = 1"))).doesNotContain(WIDENED);
    assertThat(shop.ways(query.formatted("region", "month = 2"))).startsWith(WIDENED, REWRITTEN);
    assertThat(shop.reads(query.formatted("month", "region <> 'north'"))).doesNotContain("sale");
    assertThat(shop.reads("SELECT count(*) FROM store, sale WHERE store = id AND month > 9"))
        .doesNotContain("sale");
  }

  @Test
  void aSummaryRollsUpOnlyWhereItsAggregatesAllow() {
    shop.reopen(0);
    shop.offer(
        "summary.sql",
        """
        CREATE VIEW summary AS SELECT item, month, avg(amount) AS mean, count(DISTINCT store) AS stores,
          percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) AS median FROM sale GROUP BY 1, 2""");
    String query = "SELECT item, %s FROM sale %s GROUP BY item";
    assertThat(shop.reads(query.formatted("avg(amount), count(*)", "WHERE month < 3")))
        .contains("summary")
        .doesNotContain("sale");
    for (String declined :
        List.of(
            query.formatted("count(DISTINCT store)", ""),
            query.formatted("percentile_cont(0.5) WITHIN GROUP (ORDER BY amount)", ""),
            query.formatted("sum(amount)", "WHERE quantity > 1"))) {
      assertThat(shop.reads(declined)).contains("sale").doesNotContain("summary");
    }
    assertThat(shop.project.cache()).isEmpty();
  }

  @Test
  void aKeyIsReliedOnOnlyWhileItHolds() {
    shop.ask("SELECT id, count(*) FROM sale JOIN store ON id = store GROUP BY id");
    String query = "SELECT region, count(*) FROM sale JOIN store ON id = store GROUP BY region";
    assertThat(shop.reads(query)).doesNotContain("sale");
    shop.apply(store(1, "west"));
    shop.ask(query + " HAVING count(*) > 0");
  }

  @Test
  void aSetGivesItsCopiesBackToABag() {
    String rows = " item, region FROM sale JOIN store ON id = store";
    shop.ask("SELECT DISTINCT" + rows);
    shop.apply(sale(1, null, 1, 1, "1.00"), sale(1, null, 1, 1, "1.00"), store(1, "north"));
    assertThat(shop.ways("SELECT" + rows)).containsExactly(MAINTAINED, REWRITTEN);
  }

  @Test
  void anEditThatKeepsTheColumnsIsAChangeAndAnyOtherDropsTheEntry() {
    String query = "SELECT count(*), min(x) FROM v";
    shop.define("v.sql", "CREATE VIEW v AS SELECT month AS x FROM sale");
    shop.ask(query);
    shop.define("v.sql", "CREATE VIEW v AS SELECT quantity AS x FROM sale WHERE month > 1");
    assertThat(shop.ways(query)).startsWith(MAINTAINED);
    shop.define("v.sql", "CREATE VIEW v AS SELECT month AS x, item FROM sale");
    assertThat(shop.project.cache()).isEmpty();
    shop.ask(query);
  }

  @Test
  void writesThatThePoolNeverHeardOfLeaveNothingStale() {
    shop.ask(BY_ITEM);
    shop.reopen(0);
    shop.apply(sale(1, "nut", 1, 9, "1.00"));
    shop.apply(sale(1, "nail", 1, 9, "1.00"));
    shop.reopen(shop.settings.cacheSize());
    assertThat(shop.ways(BY_ITEM)).startsWith(COMPUTED);
  }

  @Test
  void aQueryFailsExactlyWhenItWouldWithoutThePool() {
    String query = "SELECT sum(10 / quantity) FROM sale WHERE month = ";
    shop.ask(query + 1);
    shop.ask(query + 3);
    assertThatThrownBy(() -> shop.project.query(query + 2)).hasMessageContaining("by zero");
    shop.apply(sale(1, "nut", 1, 0, "1.00"));
    assertThatThrownBy(() -> shop.project.query(query + 1)).hasMessageContaining("by zero");
    shop.ask(query + 3);
  }

  @Test
  void aDamagedEntryIsReplacedAndFailsNoWrite() throws Exception {
    shop.ask(BY_ITEM);
    damage();
    shop.apply(sale(1, "nut", 1, 9, "1.00"));
    assertThat(shop.ways(BY_ITEM)).startsWith(COMPUTED);
    assertThat(shop.ways(BY_ITEM)).startsWith(REUSED);
  }

  @Test
  void thePoolIsNoPartOfAVersion() {
    List<Object> before = visible();
    shop.ask(BY_ITEM);
    shop.project.clearCache();
    assertThat(shop.project.cache()).isEmpty();
    shop.ask(BY_ITEM);
    assertThat(visible()).isEqualTo(before);
    assertThat(shop.project.apply(store(3, "west")).relations()).hasSize(2);
  }

  @Test
  void whatSavesLeastPerByteGoesFirst() {
    shop.apply(IntStream.range(0, 3000).mapToObj(n -> sale(n, "i" + n, 1, n, "1.00")).toList());
    String large = "SELECT item, max(store), min(quantity) FROM sale GROUP BY item";
    shop.ask(large);
    long bytes = shop.project.cache().stream().mapToLong(CachedResult::bytes).max().orElseThrow();
    shop.reopen(bytes + 100);
    shop.ask("SELECT count(DISTINCT month) FROM sale");
    assertThat(shop.project.cache()).isNotEmpty().noneMatch(it -> it.query().equals(large));
  }

  @Test
  void anOpenAnswerStandsInNoOnesWay() {
    shop.ask(BY_ITEM);
    try (Answer open = shop.project.query(BY_ITEM)) {
      shop.apply(sale(1, "nail", 1, 9, "1.00"));
      assertThat(shop.ways(BY_ITEM)).startsWith(MAINTAINED);
      assertThat(open.rows()).hasSize(2);
    }
    assertThat(shop.ways(BY_ITEM)).startsWith(REUSED);
  }

  @Test
  void readersShareThePoolAtOnce() {
    shop.reopen(shop.settings.cacheSize());
    IntStream.range(0, 3)
        .parallel()
        .forEach(
            reader -> {
              try (Project own = Project.open(shop.folder, shop.settings)) {
                for (int month = 0; month < 4; month++) {
                  shop.ask(own, "SELECT sum(amount) FROM sale WHERE month = " + month);
                }
              }
            });
  }

  private List<Object> visible() {
    try (Snapshot snapshot = shop.project.snapshot()) {
      List<Change> diff = new ArrayList<>();
      snapshot.diff((relation, change) -> diff.add(change));
      return List.of(snapshot.version(), snapshot.log(), diff);
    }
  }
}
