package dev.consort.project.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where recomputing is avoided and where it is not, as a plan tells it. */
class SpecialCasesTest {
  @TempDir static Path folder;
  private static Project project;

  @BeforeAll
  static void sync() throws IOException {
    Files.writeString(
        folder.resolve("t.dl"), "source t(g: int, x: int, note: text) from \"t.csv\".");
    Files.writeString(
        folder.resolve("views.sql"),
        """
        CREATE VIEW total AS SELECT g, sum(x) s, stddev(x) d FROM t GROUP BY g;
        CREATE VIEW peak AS SELECT g, max(x) m FROM t GROUP BY g;
        CREATE VIEW rolled AS SELECT g, max(x) m FROM t GROUP BY ROLLUP (g);
        CREATE VIEW middle AS
          SELECT g, percentile_cont(0.5) WITHIN GROUP (ORDER BY x) m FROM t GROUP BY g;
        CREATE VIEW running AS SELECT g, sum(x) OVER (PARTITION BY g ORDER BY x) s FROM t;
        CREATE VIEW best AS SELECT x FROM t ORDER BY x DESC LIMIT 1;
        """);
    write("1,1,a 1,2,a 2,9,a");
    project = Project.open(folder, Settings.DEFAULT);
    project.sync();
  }

  @AfterAll
  static void close() {
    project.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,1,a 2,9,a             | total   | sum, stddev_samp by delta; 1 group touched
          1,1,a 1,2,a 2,9,a 1,5,a | peak    | max from inserted values alone; 1 group touched, 0 recomputed
          1,2,a 2,9,a             | peak    | only where the extreme is deleted; 1 group touched, 0 recomputed
          1,1,a 2,9,a             | peak    | 1 group touched, 1 recomputed
          1,1,a 1,3,a 2,9,a       | peak    | 1 group touched, 0 recomputed
          1,1,a 2,9,a             | rolled  | 2 groups touched, 1 recomputed
          1,1,a 2,9,a             | middle  | recomputed for touched groups; 1 group touched, 1 recomputed
          2,9,a                   | middle  | 1 group touched, 1 emptied, 0 recomputed
          1,1,b 1,2,a 2,9,a       | middle  | no group touched
          1,1,a 2,9,a             | running | 1 partition recomputed
          1,2,a 2,9,a 2,10,a      | best    | 1 partition touched, 0 recomputed
          1,1,a 1,2,a             | best    | 1 partition touched, 1 recomputed
          """)
  void thePlanSaysWhatApplied(String rows, String view, String account) throws IOException {
    write(rows);
    List<String> reasons = new ArrayList<>();
    project.rehearse(
        WriteOptions.of(Strategy.INCREMENTAL),
        statement -> {},
        (plan, snapshot) ->
            plan.entries().stream()
                .filter(entry -> entry.outcome().name().equals(view))
                .forEach(entry -> reasons.add(entry.reason())));
    assertThat(reasons).singleElement().asString().contains(account);
  }

  private static void write(String rows) throws IOException {
    Files.writeString(folder.resolve("t.csv"), "g,x,note\n" + rows.replace(' ', '\n') + "\n");
  }
}
