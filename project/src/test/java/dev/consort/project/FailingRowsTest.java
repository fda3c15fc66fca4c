package dev.consort.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An expression's error names the source rows that caused it, and no others. */
class FailingRowsTest {
  private static final String SOURCES =
      "source t(k: int, n: int) from \"t.csv\".\nsource u(k: int, text: text).\n";

  /** A file, its text, and the rows to be named. */
  private static final List<List<String>> CASES =
      List.of(
          List.of("v.sql", "CREATE VIEW v AS SELECT k FROM t WHERE 6 / n > 1", "t(2, 0)"),
          List.of(
              "v.sql",
              "CREATE VIEW v AS SELECT CAST(text AS int) + n AS x FROM t JOIN u USING (k)",
              "t(1, 3) u(1, \"one\")"),
          List.of(
              "v.sql",
              "CREATE VIEW v AS SELECT 1 / sum(n) AS x FROM t WHERE k <> 2 GROUP BY k",
              "t(3, -4) t(3, 4)"),
          List.of(
              "v.sql",
              "CREATE VIEW w AS SELECT k + 1 AS k, n * 2 AS n FROM t; CREATE VIEW v AS SELECT 1 / n AS x FROM w LEFT JOIN u USING (k)",
              "t(2, 0)"),
          List.of(
              "v.sql",
              "CREATE VIEW v AS SELECT (SELECT n FROM t WHERE k = 3) AS x",
              "t(3, -4) t(3, 4)"),
          List.of(
              "v.dl",
              "relation r(k: int).\nr(0).\nr(N) :- r(K), t(K + 1, M), M > 0, N = 6 / (K - 2) + M + 2.",
              "r(0) t(1, 3) t(3, 4)"));

  @TempDir Path root;

  @Test
  void inMemory() {
    check(Settings.DEFAULT.with("memory", null));
  }

  @Test
  void embedded() {
    check(Settings.DEFAULT);
  }

  @Test
  void onPostgres() {
    check(Settings.DEFAULT.with(PostgresCluster.shared().url("postgres"), "failing_rows"));
  }

  private void check(Settings settings) {
    Folder folder = new Folder(root).rules(SOURCES).write("t.csv", "k,n\n1,3\n2,0\n3,4\n3,-4\n");
    try (Project project = Project.open(root, settings)) {
      project.sync();
      project.apply(
          Change.insert("u", 1L, "one"),
          Change.insert("u", 2L, "2"),
          Change.insert("u", 9L, "unjoined"));
      for (List<String> each : CASES) {
        folder.write(each.get(0), each.get(1));
        assertThat(String.join(" ", named(project::sync))).as(each.get(1)).isEqualTo(each.get(2));
        folder.write(each.get(0), "");
      }

      folder.write(
          "v.sql", "CREATE VIEW v AS SELECT 1 / count(*) FILTER (WHERE text = 'one') AS x FROM u");
      project.sync();
      List<Change> changes = new ArrayList<>(List.of(Change.delete("u", 1L, "one")));
      LongStream.range(10, 100).forEach(k -> changes.add(Change.insert("u", k, "more")));
      assertThat(named(() -> project.apply(changes.toArray(Change[]::new))))
          .hasSize(6)
          .contains("and from more rows");
      assertThat(Folder.rows(project, "v")).containsExactly("[1]");
    }
  }

  private static List<String> named(Runnable write) {
    return catchThrowableOfType(ConsortException.class, write::run)
        .problems()
        .get(0)
        .notes()
        .stream()
        .filter(note -> !note.place().isKnown())
        .map(note -> note.message().replaceFirst("^from ", ""))
        .sorted()
        .toList();
  }
}
