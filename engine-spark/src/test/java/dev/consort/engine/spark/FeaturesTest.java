package dev.consort.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.provenance.printing.ExplanationTree;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the shared scripts leave out. */
class FeaturesTest {
  private static final String KEPT =
      "source note(id: int, remark: text, cost: decimal(38,2), share: float, ok: bool, day: date, at: timestamp).";

  @TempDir Path root;

  @Test
  void keptRowsMoveBetweenEngines() throws IOException {
    Change full =
        Change.insert(
            "note",
            1L,
            "it's \\ ${a} 😀",
            new BigDecimal("-123456789012345678901234.50"),
            Double.NaN,
            true,
            LocalDate.of(1, 1, 1),
            LocalDateTime.of(1582, 10, 10, 1, 2, 3, 4000));
    Change empty = Change.insert("note", new Object[7]);
    try (var shop = new Shop(root, "&held_rows=0");
        Project embedded = Project.open(shop.folder, Settings.DEFAULT)) {
      shop.write("shop.dl", KEPT);
      embedded.sync();
      shop.project.sync();
      embedded.apply(full, full, empty);
      List<Change> exported = export(embedded);
      shop.project.apply(exported.stream(), WriteOptions.DEFAULT);
      assertThat(export(shop.project)).isNotEmpty().containsExactlyInAnyOrderElementsOf(exported);
    }
  }

  @Test
  void aProjectMovesToSparkAndAwayAgain() throws IOException {
    try (var shop = new Shop(root, "");
        Project embedded = Project.open(shop.folder, Settings.DEFAULT)) {
      shop.write("shop.dl", "source n(x: int). relation big(x: int). big(X) :- n(X), X > 1.");
      embedded.sync();
      embedded.apply(Change.insert("n", 1), Change.insert("n", 2));
      embedded.moveTo(shop.project.settings(), WriteOptions.DEFAULT);
      shop.project.apply(Change.insert("n", 3));
      Settings memory = Settings.DEFAULT.with("memory", null);
      shop.project.moveTo(memory, WriteOptions.DEFAULT);
      try (Project moved = Project.open(shop.folder, memory);
          Snapshot snapshot = moved.snapshot()) {
        assertThat(snapshot.rows("big")).containsExactly(List.of(2L), List.of(3L));
        assertThat(snapshot.log()).hasSize(5);
      }
    }
  }

  @Test
  void groupsWindowsQueriesAndProofsAgreeWithTheEmbeddedDatabase() throws IOException {
    try (var shop = new Shop(root, "");
        Project embedded = Project.open(shop.folder, Settings.DEFAULT)) {
      shop.write("rules.dl", "relation busy(day: int). [big] busy(D) :- sale(D, A), A > 4.");
      shop.write(
          "views.sql",
          """
          CREATE VIEW totals AS SELECT day, count(*) AS sales, avg(amount) AS mean,
            percentile_disc(0.5) WITHIN GROUP (ORDER BY amount) AS middle,
            string_agg(amount::text, ',' ORDER BY amount DESC) AS every,
            max(interval '1 day' * -amount)::text AS longest FROM sale GROUP BY ROLLUP (day);
          CREATE VIEW near AS SELECT day, last_value(amount) OVER w AS last, count(*) FILTER (WHERE amount > 4) OVER w AS big
            FROM sale WINDOW w AS (ORDER BY day RANGE BETWEEN 2 PRECEDING AND CURRENT ROW);
          """);
      for (Object[] amounts : List.of(new Object[] {}, new Object[] {5, 5, 2, ""})) {
        shop.day(1, amounts);
        shop.day(3, Arrays.copyOf(amounts, amounts.length / 2));
        embedded.sync();
        shop.project.sync(Shop.INCREMENTAL);
        try (Snapshot expected = embedded.snapshot();
            Snapshot found = shop.project.snapshot()) {
          assertThat(found.rows("totals")).isNotEmpty().isEqualTo(expected.rows("totals"));
          assertThat(found.rows("near")).isEqualTo(expected.rows("near"));
        }
      }
      assertThat(why(shop.project)).contains("sale(3, 5)").isEqualTo(why(embedded));
      String query =
          "SELECT count(DISTINCT CASE WHEN day = 1 THEN interval '1 month' ELSE interval '30 days' END), sum(amount) FROM sale";
      for (int asked = 0; asked < 2; asked++) {
        try (var answer = shop.project.query(query)) {
          assertThat(answer.rows()).containsExactly(List.of(1L, new BigDecimal(22)));
        }
        assertThat(shop.project.cache()).isNotEmpty();
      }
    }
  }

  @Test
  void aBadUrlIsRefusedWithoutItsValues() {
    Map.of(
            "spark://host?warehouse=w", "starts with `spark://local` or `spark://HOST:PORT`",
            "spark://local", "needs a `warehouse`",
            "spark://local?warehouse=w&pasword=secret", "unknown option `pasword`",
            "spark://local?warehouse=w&catalog.token=a&secret", "has no `=`",
            "spark://local?warehouse=w&catalog.token=secret%", "write `%` as `%25`",
            "spark://local?warehouse=w&held_rows=-1", "`held_rows` must be a whole number")
        .forEach(
            (url, message) ->
                assertThatThrownBy(() -> Project.open(root, Settings.DEFAULT.with(url, null)))
                    .hasMessageContaining(message)
                    .hasMessageNotContaining("secret"));
  }

  private static String why(Project project) {
    var text = new StringBuilder();
    try (Snapshot snapshot = project.snapshot()) {
      ExplanationTree.print(snapshot.provenance().why("busy(3)"), Long.MAX_VALUE, text::append);
    }
    return text.toString();
  }

  private static List<Change> export(Project project) {
    List<Change> changes = new ArrayList<>();
    try (Snapshot snapshot = project.snapshot()) {
      snapshot.export((relation, change) -> changes.add(change));
    }
    return changes;
  }
}
