package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.testing.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Maintains views through changes, and holds them to what PostgreSQL computes from scratch. To run
 * it on another engine, extend it and override {@link #databaseUrl}.
 */
public class ViewsTest {
  private static final int STEPS = Integer.getInteger("views.steps", 5);

  @TempDir Path folder;

  /** An empty database for one project, or the empty text for the embedded one. */
  protected String databaseUrl() throws SQLException {
    return "";
  }

  @ParameterizedTest
  @ValueSource(strings = {"spelling", "joins", "subqueries", "sets", "groups", "windows"})
  void eachConstruct(String topic) throws IOException, SQLException {
    followTopic(topic, folder, databaseUrl());
  }

  static void followTopic(String topic, Path folder, String databaseUrl)
      throws IOException, SQLException {
    String views = Files.readString(Path.of("src/test/resources/views/" + topic + ".sql"));
    try (Twins twins = new Twins(folder, databaseUrl, SmallTables.SOURCES, views)) {
      follow(twins, topic.hashCode());
      assertThat(twins.unchangedViews()).allMatch(view -> view.startsWith("constant"));
    }
  }

  static LongStream seeds() {
    long first = Long.getLong("views.seed", 0);
    return LongStream.range(first, first + Long.getLong("views.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomViews(long seed) throws IOException, SQLException {
    String views = new RandomViews(seed).views(8);
    try (Twins twins = new Twins(folder, databaseUrl(), SmallTables.SOURCES, views)) {
      follow(twins, seed);
    } catch (AssertionError | SQLException | RuntimeException failure) {
      throw new AssertionError("seed " + seed + ":\n" + views, failure);
    }
  }

  private static void follow(Twins twins, long seed) throws IOException, SQLException {
    twins.compare();
    SmallTables tables = new SmallTables(seed);
    for (int step = 0; step < STEPS; step++) {
      twins.change(tables.batch(step));
    }
    twins.verify();
  }

  @Test
  void queriesKeepTheirOrder() throws IOException, SQLException {
    String view =
        """
        create schema mart;
        create view mart.totals as select k, sum(x) as total from a group by k;
        create function twice(n bigint) returns bigint language sql return 2 * n""";
    try (Twins twins = new Twins(folder, databaseUrl(), SmallTables.SOURCES, view)) {
      SmallTables tables = new SmallTables(1);
      twins.change(tables.batch(0));
      twins.change(tables.batch(1));
      for (String query :
          List.of(
              "select * from totals order by total desc, k",
              "select s from a order by x desc nulls last, s nulls first",
              "select s, s, k + 1 from a order by -k, 1 desc limit 4 offset 2",
              "select k as x from a order by a.x, x;",
              "select k from a union select y from b order by k desc fetch first 3 rows only",
              "select distinct on (k) k, y from b order by k desc, y",
              "select count(*) from a group by s order by min(day), 1",
              "with w as (select k from c) select * from (select k from w order by k limit 5) q order by 1 desc",
              "select k from a order by (select max(y) from b where b.k = a.k), k",
              "select k from a order by day - timestamp '2024-01-01' desc, k",
              "values (2, 'b'), (1, null) order by 1",
              "with recursive r as (select k from a union all select y from r join b using (k) where k < y)"
                  + " select k, count(*) from r group by k order by k",
              "with recursive r (n) as (select 1 union select n + 1 from r where n < 4) table r order by 1 desc",
              "select twice(k) from mart.totals order by 1",
              "select k from a limit 0")) {
        twins.compareQuery(query);
      }
    }
  }

  @Test
  void aCycleUnderUnionAllIsRefusedByItsRow() throws IOException, SQLException {
    String view =
        """
        create view below as with recursive r as (
          select k, s from a union all select y, b.s from r join b using (k)) table r""";
    try (Twins twins = new Twins(folder, databaseUrl(), SmallTables.SOURCES, view)) {
      twins.change(
          List.of(
              Change.insert("a", 1, 1, "root", 1, 1.0, LocalDate.EPOCH), edge(1, 2), edge(2, 3)));
      // This would be a cycle only if the two edges were ever there together.
      twins.change(List.of(edge(1, 3), edge(3, 2), undone(edge(2, 3))));
      assertThatThrownBy(() -> twins.change(List.of(edge(2, 2))))
          .hasMessageContaining("UNION ALL keeps coming back to the row (2, 'it''s')");
      twins.verify();
    }
  }

  private static Change edge(long from, long to) {
    return Change.insert("b", from, to, "it's", true);
  }

  @Test
  void tpch() throws IOException, SQLException {
    String sources =
        Tpch.tables().stream().map(Tpch::declaration).collect(Collectors.joining("\n"));
    String views =
        IntStream.rangeClosed(1, Tpch.QUERIES)
            .mapToObj(number -> "create view q" + number + " as " + Tpch.query(number) + ";\n")
            .collect(Collectors.joining());
    List<Change> all = new ArrayList<>();
    for (String table : Tpch.tables()) {
      Tpch.rows(table, 0.01).forEach(row -> all.add(Change.insert(table, row.toArray())));
    }
    Random random = new Random(1);
    List<Change> some =
        all.stream()
            .filter(it -> !it.relation().matches("nation|region") && random.nextInt(8) == 0)
            .toList();
    try (Twins twins = new Twins(folder, databaseUrl(), sources, views)) {
      twins.execute("CREATE INDEX ON lineitem (l_orderkey); CREATE INDEX ON lineitem (l_partkey)");
      twins.load(all, Strategy.RECOMPUTE);
      twins.compare();
      twins.change(withParts(some.stream().map(ViewsTest::undone).toList()));
      twins.change(some);
      assertThat(twins.unchangedViews()).isEmpty();
    }
  }

  /** At this scale hardly a part is of the kinds that queries 8, 17 and 19 ask for. */
  private static List<Change> withParts(List<Change> changes) {
    List<Change> more = new ArrayList<>(changes);
    for (long key = 1; key <= 40; key++) {
      String box = key % 2 == 0 ? "MED BOX" : "MED BAG";
      more.add(Change.insert("part", key, "forest", "M", "Brand#23", "TIN", 5, box, 1, ""));
    }
    for (long key = 41; key <= 200; key++) {
      String type = "ECONOMY ANODIZED STEEL";
      more.add(Change.insert("part", key, "", "M", "Brand#11", type, 5, "JUMBO JAR", 1, ""));
    }
    return more;
  }

  private static Change undone(Change change) {
    return Change.delete(change.relation(), change.row().toArray());
  }
}
