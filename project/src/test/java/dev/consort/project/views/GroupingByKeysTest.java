package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups by a primary key give the table's other columns, wherever the key was declared. */
class GroupingByKeysTest {
  private static final String KEY =
      "ALTER TABLE ONLY public.a ADD CONSTRAINT a_key PRIMARY KEY (id);";
  private static final List<String> QUERIES =
      List.of(
          "SELECT a.*, count(b.id) FROM a LEFT JOIN b ON a.k = b.k GROUP BY a.id",
          "SELECT x.c, x.n, upper(s), sum(b.k) FROM b LEFT JOIN a x ON x.k = b.k GROUP BY x.id HAVING x.i IS DISTINCT FROM 0",
          "SELECT raw, b.m, a.m AS own, count(*) FROM a JOIN b USING (k) GROUP BY a.id, ROLLUP (b.m, a.m)",
          "SELECT z, (SELECT count(*) FROM b WHERE b.k = y), rank() OVER (ORDER BY span) FROM a x(z, y) GROUP BY 1",
          "SELECT id, i FROM a GROUP BY id ORDER BY v, id LIMIT 5");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givesTheRowsOfPostgres(boolean readsTables) throws IOException, SQLException {
    var random = new Random(1);
    try (var twins = new TypedTwins("UTC")) {
      twins.execute(KEY);
      twins.useInBothSpellings(QUERIES);
      twins.execute("DROP VIEW printed");
      Files.writeString(folder.resolve("keys.sql"), readsTables ? "" : KEY);
      try (Project project = twins.project(folder, Twins.anyDatabase(), readsTables)) {
        WriteOptions incremental = WriteOptions.of(Strategy.INCREMENTAL);
        for (int inserted : List.of(20, 8)) {
          List<Change> made = twins.change(random, inserted);
          Report unused =
              readsTables
                  ? project.refresh(incremental)
                  : project.apply(made.stream(), incremental);
          twins.compare(project);
        }
        try (Answer answer = project.query(QUERIES.get(4))) {
          assertThat(TypedTwins.printed(answer.columns(), answer.rows()))
              .isEqualTo(twins.ask(QUERIES.get(4)));
        }
      }
    }
  }

  @Test
  void aKeyThatSqlDeclaresIsEnforced() throws IOException {
    Files.writeString(folder.resolve("a.dl"), "source a(id: int, name: text).");
    Files.writeString(
        folder.resolve("a.sql"),
        KEY
            + "CREATE TABLE shop.b (x int, y int, z text, PRIMARY KEY (x, y));"
            + "CREATE VIEW v AS SELECT name, z, count(*) FROM a, shop.b GROUP BY id, y, x;");
    try (Project project = Project.open(folder, Settings.DEFAULT.with("memory", null))) {
      project.sync();
      project.apply(Change.insert("a", 1L, "tea"), Change.insert("b", 1L, 2L, "jam"));
      assertThatThrownBy(() -> project.apply(Change.insert("a", 1L, "rye")))
          .hasMessageContaining("several rows with the same `id`");
      assertThatThrownBy(() -> project.apply(Change.insert("a", null, "rye")))
          .hasMessageContaining("a null in `id`");
      try (Snapshot snapshot = project.snapshot()) {
        assertThat(snapshot.rows("v")).containsExactly(List.of("tea", "jam", 1L));
      }
    }
  }
}
