package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanEditsTest {
  private static final String RULES =
      "source sale(low: int, high: int) by shop.\nsource feed(n: int).\n";
  private static final String VIEWS =
      """
      CREATE VIEW pair AS SELECT low AS a, high AS b FROM sale;
      CREATE VIEW typical AS
      SELECT low,
        count(*) AS n,
        sum(high) AS total,
        percentile_cont(0.5) WITHIN GROUP (ORDER BY high) AS middle
      FROM sale GROUP BY low;
      """;

  @TempDir Path folder;

  @BeforeEach
  void sync() throws IOException {
    write("consort.toml", "database = 'memory'");
    write("main.dl", RULES);
    write("views.sql", VIEWS);
    Run.in(folder, "sync").succeeded();
    Run.in(folder, "insert", "sale(1, 2)").succeeded();
  }

  @Test
  void swappedColumnNamesAreAnEdit() throws IOException {
    write("views.sql", VIEWS.replace("low AS a, high AS b", "low AS b, high AS a"));
    String old = "CREATE VIEW pair AS SELECT low AS a, high AS b FROM sale;";
    String now = "CREATE VIEW pair AS SELECT low AS b, high AS a FROM sale;";
    assertThat(plan()).contains("~ pair  columns renamed", "- " + old, "+ " + now, "1 to change");
    assertThat(plan("--rows")).contains("+ " + now);
    assertThat(plan("--json"))
        .contains(
            "\"edit\":\"edited\"",
            "\"edits\":[\"- %s\",\"+ %s\"],\"before\":\"%1$s\",\"after\":\"%2$s\""
                .formatted(old, now));
    Run.in(folder, "sync").succeeded();
    assertThat(plan()).isEqualTo("No rows would change.\n");
  }

  @Test
  void aLongViewShowsTheLinesThatChangedAsSql() throws IOException {
    write("views.sql", VIEWS.replace("0.5", "0.9"));
    assertThat(plan())
        .contains(
            """
              edit           count(*) AS n,
                             sum(high) AS total,
                         -   percentile_cont(0.5) WITHIN GROUP (ORDER BY high) AS middle
                         +   percentile_cont(0.9) WITHIN GROUP (ORDER BY high) AS middle
                           FROM sale GROUP BY low;
        """);
  }

  @Test
  void statementsAboutNoRelationAreShownAndMovedOnesAreNot() throws IOException {
    write("main.dl", "prefer shop.\n");
    write("moved.dl", "// the same\n" + RULES);
    write("more.sql", "CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql RETURN 2 * n;");
    assertThat(plan())
        .startsWith("Project:")
        .contains("+ prefer shop.", "+ CREATE FUNCTION twice")
        .doesNotContain("sale");
    assertThat(plan("--json")).contains("],\"edits\":[\"+ prefer shop.\",");
  }

  private String plan(String... options) {
    return Run.in(
            folder, Stream.concat(Stream.of("plan"), Stream.of(options)).toArray(String[]::new))
        .succeeded();
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
