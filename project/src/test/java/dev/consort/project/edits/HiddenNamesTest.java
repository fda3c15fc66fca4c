package dev.consort.project.edits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans, progress and errors speak of relations, whatever hidden nodes those are made of. */
class HiddenNamesTest {
  private static final String RULES =
      """
      source seen(x: int, y: int) from "seen.csv" by alice.
      source heard(x: int, y: int) by bob.
      relation near(x: int, y: int).
      near(1, 2).
      near(X, Y) :- seen(X, Y), !heard(X, _).
      near(X, Z) :- near(X, Y), heard(Y, Z).
      """;
  private static final String POLICIES =
      """
      key near(x).
      accept seen(7, 7). reject seen(3, _). accept near(5, 5). reject near(4, _).
      distrust bob.
      """;
  private static final String VIEW =
      "CREATE VIEW spread AS SELECT x, 10 / (%s) AS n FROM (SELECT x, y FROM near UNION SELECT x, y FROM seen) u GROUP BY x;";

  @TempDir Path folder;
  private final List<String> said = new ArrayList<>();
  private final WriteOptions options = WriteOptions.of(Strategy.INCREMENTAL).reportingTo(said::add);

  @Test
  void noneReachesAUser() throws IOException {
    Files.writeString(folder.resolve("consort.toml"), "provenance = 'stored'");
    Files.writeString(folder.resolve("seen.csv"), "x,y\n2,3\n");
    try (Project project = Project.open(folder)) {
      edit(project, RULES, "count(*)");
      Files.writeString(folder.resolve("seen.csv"), "x,y\n2,3\n2,4\n");
      edit(project, RULES + POLICIES, "max(y)");
      said.add(catchThrowable(() -> edit(project, RULES, "max(y / (x - 2))")).getMessage());
    }
    assertThat(String.join("\n", said))
        .contains("spread@groups", "near@facts", "heard@lookup", "while computing `spread`")
        .doesNotContain("#");
  }

  private void edit(Project project, String rules, String aggregate) throws IOException {
    Files.writeString(folder.resolve("rules.dl"), rules);
    Files.writeString(folder.resolve("view.sql"), VIEW.formatted(aggregate));
    said.add(project.plan(options).toString());
    said.add(project.sync(options).toString());
  }
}
