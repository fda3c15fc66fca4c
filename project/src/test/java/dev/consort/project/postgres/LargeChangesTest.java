package dev.consort.project.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.scripts.CheckedProject;
import dev.consort.testing.PostgresCluster;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Scripts and histories have few rows, which never leave the statements' parameters. These have
 * enough for tables, indexes and {@code COPY}, and are compared with the embedded engine's.
 */
class LargeChangesTest {
  private static final String RULES =
      """
      source edge(child: text, parent: text, weight: decimal(6,2), day: date).
      relation above(child: text, parent: text).
      above(C, P) :- edge(C, P, _, _).
      above(C, A) :- above(C, P), edge(P, A, _, _).
      relation root(name: text).
      root(P) :- edge(_, P, _, _), !edge(P, _, _, _).
      relation share(child: text, part: decimal(38,16)).
      share(C, 1 / W) :- edge(C, _, W, _), 10 / (W + 1) > 1, W != 0.
      """;
  private static final String VIEWS =
      """
      CREATE VIEW totals AS SELECT parent, count(*) AS n, sum(weight) AS total, max(day) AS latest
        FROM edge GROUP BY parent;
      CREATE VIEW pairs AS SELECT a.child, b.weight FROM edge a LEFT JOIN edge b ON b.child = a.parent;
      CREATE VIEW ranked AS SELECT child, rank() OVER (PARTITION BY parent ORDER BY weight) AS place
        FROM edge;
      """;

  @Test
  void agreeWithTheEmbeddedEngine(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("rules.dl"), RULES);
    Files.writeString(folder.resolve("views.sql"), VIEWS);
    var random = new Random(1);
    List<Object[]> present = new ArrayList<>();
    try (var server = new CheckedProject(folder, PostgresCluster.shared().url("postgres"));
        var embedded = new CheckedProject(folder, "")) {
      List.of(server, embedded).forEach(each -> each.write(Project::sync));
      int[][] steps = {{900, 0}, {1, 1}, {20, 20}, {300, 300}, {5, 5}, {0, 600}, {2, 2}};
      for (int step = 0; step < steps.length; step++) {
        List<Change> changes = new ArrayList<>();
        for (int row = 0; row < steps[step][1]; row++) {
          changes.add(Change.delete("edge", present.remove(random.nextInt(present.size()))));
        }
        for (int row = 0; row < steps[step][0]; row++) {
          Object[] edge = row % 9 == 8 ? present.get(present.size() - 1) : edge(random, step > 1);
          present.add(edge);
          changes.add(Change.insert("edge", edge));
        }
        var options = WriteOptions.of(step == 4 ? Strategy.RECOMPUTE : Strategy.INCREMENTAL);
        List.of(server, embedded)
            .forEach(each -> each.write(project -> project.apply(changes.stream(), options)));
        assertThat(server.rows()).as("after step " + step).isEqualTo(embedded.rows());
      }
      server.verify();
    }
  }

  @Test
  void manyRowsAreDeletedThroughOneOfSeveralIndexes(@TempDir Path folder) throws Exception {
    try (var server = new Server(folder)) {
      Project project =
          server
              .write("rules.dl", "source a(id: int, kind: int, amount: int).")
              .write(
                  "views.sql", "CREATE VIEW v AS SELECT kind, max(amount) AS m FROM a GROUP BY 1;")
              .open();
      project.sync();
      // Each row is there twice, and differs from two others only in a column that may be null.
      IntFunction<Object[]> row =
          n -> new Object[] {n / 3, n / 3 % 50, n % 3 == 0 ? null : n % 3 * 10_000 + n};
      project.apply(
          IntStream.range(0, 12_000).mapToObj(n -> Change.insert("a", row.apply(n / 2))),
          WriteOptions.DEFAULT);
      var incremental = WriteOptions.of(Strategy.INCREMENTAL);
      project.apply(Stream.of(5999, 5999).map(n -> Change.delete("a", row.apply(n))), incremental);
      assertThat(server.sql("SELECT indexname FROM pg_indexes WHERE tablename = 'a$rows'"))
          .hasSize(2);

      project.apply(
          IntStream.range(0, 300).mapToObj(n -> Change.delete("a", row.apply(n * 7))), incremental);

      assertThat(
              server.sql(
                  "SELECT concat(id, ' ', amount) FROM consort.a GROUP BY id, amount HAVING count(*) = 1"))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 300)
                  .mapToObj(n -> row.apply(n * 7))
                  .map(each -> each[0] + " " + Objects.toString(each[2], ""))
                  .toList());
      assertThat(server.sql("SELECT count(*) FROM consort.a")).containsExactly("11698");
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 'text), c1)'", "4000, btree (c1)"})
  void rowsThatShareANullAreFoundByAnotherColumn(int longest, String index, @TempDir Path folder)
      throws Exception {
    try (var server = new Server(folder)) {
      Project project = server.write("rules.dl", "source a(name: text, kind: int).").open();
      project.sync();
      IntFunction<Object[]> row =
          n -> new Object[] {n == 1 ? "x".repeat(longest) : n % 3 == 0 ? null : "n" + n, n % 500};
      project.apply(
          IntStream.range(0, 9000).mapToObj(n -> Change.insert("a", row.apply(n))),
          WriteOptions.DEFAULT);

      project.apply(
          IntStream.range(0, 300).mapToObj(n -> Change.delete("a", row.apply(n))),
          WriteOptions.DEFAULT);

      assertThat(server.sql("SELECT indexdef FROM pg_indexes WHERE tablename = 'a$rows'"))
          .anyMatch(definition -> definition.endsWith(index));
      assertThat(server.sql("SELECT concat(count(*), ' ', count(name)) FROM consort.a"))
          .containsExactly("8700 5800");
    }
  }

  @Test
  void textTooWideForAnIndexAndARoleWithoutTemporaryTables(@TempDir Path folder) throws Exception {
    try (var server = new Server(folder)) {
      server.sql("REVOKE TEMP ON DATABASE " + server.database + " FROM PUBLIC");
      Project project =
          server.write("rules.dl", "source a(t: text). relation b(t: text). b(T) :- a(T).").open();
      project.sync();
      project.apply(
          IntStream.range(0, 1000).mapToObj(row -> Change.insert("a", "row " + row)),
          WriteOptions.DEFAULT);
      String methods =
          "SELECT amname FROM pg_class c JOIN pg_am m ON m.oid = relam WHERE relname LIKE '#index%'";
      assertThat(server.sql(methods)).containsExactly("btree", "btree");
      var wide = new StringBuilder("\\\t\"{");
      new Random(1).ints(20_000, 0x4E00, 0x9000).forEach(wide::appendCodePoint);
      for (String text : List.of(wide.substring(0, 1500), wide.toString())) {
        project.apply(Change.insert("a", text));
        assertThat(server.sql("SELECT t FROM consort.b WHERE length(t) > 9")).containsExactly(text);
        project.apply(Change.delete("a", text));
      }
      assertThat(server.sql("SELECT count(*) FROM consort.b")).containsExactly("1000");
      assertThat(server.sql(methods)).containsExactly("spgist", "spgist");
      assertThat(project.verify((relation, change) -> {})).isTrue();
      assertThat(server.sql("SELECT relname FROM pg_class WHERE relname LIKE '#scratch%'"))
          .isEmpty();
      assertThatThrownBy(() -> project.apply(Change.insert("a", "\0")))
          .hasMessageContaining("U+0000");
    }
  }

  /** Mostly a shallow forest, with some edges that close cycles. */
  private static Object[] edge(Random random, boolean withNulls) {
    int child = 1 + random.nextInt(700);
    int parent = random.nextInt(200) == 0 ? random.nextInt(700) : random.nextInt(child / 8 + 1);
    return new Object[] {
      "n" + child,
      withNulls && random.nextInt(15) == 0 ? null : "n" + parent,
      withNulls && random.nextInt(10) == 0 ? null : BigDecimal.valueOf(random.nextInt(2000), 2),
      LocalDate.ofEpochDay(random.nextInt(50))
    };
  }
}
