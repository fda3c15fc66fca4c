package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Views over every type print what PostgreSQL's do, under changes. {@code -Dviews} picks those that
 * hold a text, and {@code -Dseed}, {@code -Drows} and {@code -Dchanges} make other runs.
 */
class TypedViewsTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  @TempDir Path folder;

  @Test
  void inMemory() throws IOException, SQLException {
    run("America/St_Johns", "memory", 3, false);
  }

  @Test
  void embedded() throws IOException, SQLException {
    run("UTC", "", 1, false);
  }

  @Test
  void insidePostgresOverItsOwnTables() throws IOException, SQLException {
    run("Europe/Berlin", null, 1, true);
  }

  private void run(String zone, String database, int changes, boolean readsTables)
      throws IOException, SQLException {
    var random = new Random(Long.getLong("seed", 1) + zone.hashCode());
    try (var twins = new TypedTwins(zone);
        Project project =
            twins.project(folder, database == null ? twins.url() : database, readsTables)) {
      for (int version = 0; version <= changes + Integer.getInteger("changes", 0); version++) {
        List<Change> made =
            twins.change(random, version == 0 ? Integer.getInteger("rows", 40) : 10);
        Report report =
            readsTables ? project.refresh(INCREMENTAL) : project.apply(made.stream(), INCREMENTAL);
        assertThat(report.relations())
            .map(RelationReport::strategy)
            .doesNotContain(Method.RECOMPUTE);
        twins.compare(project);
      }
      for (String column :
          List.of(
              "n", "span", "m", "doc", "u", "at", "t", "r", "ints", "tags", "nums", "moods",
              "bytes")) {
        String query = "SELECT id FROM a ORDER BY %1$s DESC, id".formatted(column);
        try (Answer answer = project.query(query)) {
          assertThat(TypedTwins.printed(answer.columns(), answer.rows()))
              .as(query)
              .isEqualTo(twins.ask(query));
        }
      }
      List<Change> differences = new ArrayList<>();
      project.verify((relation, difference) -> differences.add(difference));
      assertThat(differences).isEmpty();
    }
  }
}
