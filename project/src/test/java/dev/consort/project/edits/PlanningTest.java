package dev.consort.project.edits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.planner.edits.Searching;
import dev.consort.planner.rewriting.Budget;
import dev.consort.project.Plan;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What edits cost in statements, on tables large enough to be sampled. */
class PlanningTest {
  private static final String SOURCES =
      "source sale(id: int, shop: int) from \"sale.csv\".\nsource open(shop: int).\n";

  @TempDir Path folder;
  private Project project;

  @BeforeEach
  void fill() throws IOException {
    Files.write(
        folder.resolve("sale.csv"),
        Stream.concat(
                Stream.of("id,shop"),
                IntStream.range(0, 30_000).mapToObj(id -> id + "," + id % 100))
            .toList());
    define("relation r(id: int). r(I) :- sale(I, S), S < 90.");
    project = Project.open(folder, Settings.DEFAULT);
    project.sync();
  }

  @AfterEach
  void close() {
    project.close();
  }

  private void define(String rules) throws IOException {
    Files.writeString(folder.resolve("rules.dl"), SOURCES + rules);
  }

  private List<String> statements() {
    List<String> statements = new ArrayList<>();
    project.rehearse(WriteOptions.DEFAULT, statements::add, (plan, snapshot) -> {});
    return statements;
  }

  private Plan.Entry planned() {
    return project.plan(WriteOptions.DEFAULT).entries().stream()
        .filter(entry -> entry.outcome().name().equals("r"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void estimatesFollowTheSampledRange() throws IOException {
    define("relation r(id: int). r(I) :- sale(I, S), S < 81.");
    assertThat(planned().estimate().changedShare()).isBetween(0.08, 0.14);
    assertThat(planned().explanation().rewriting())
        .containsExactly("- r@change(A) :- sale(A, B), B <= 89, 81 <= B.");
  }

  @Test
  void buildingFromAnotherResultIsCheaperOnlyWhereItSavesMuch() throws IOException {
    String old = "relation q(id: int, shop: int). q(I, S) :- sale(I, S), S < %d.";
    String added = " relation r(shop: int). r(S) :- sale(I, S), S < %d, I > 7.";
    for (int shops : List.of(90, 2)) {
      define(old.formatted(shops));
      project.sync();
      define(old.formatted(shops) + added.formatted(shops));
      var estimate = planned().estimate();
      assertThat(estimate.incrementalMillis()).isFinite();
      assertThat(estimate.incrementalMillis() < estimate.recomputeMillis())
          .as("%s shops: %s", shops, estimate)
          .isEqualTo(shops == 2);
    }
  }

  @Test
  void aRenameOnlyRenamesTables() throws IOException {
    Files.writeString(
        folder.resolve("rules.dl"),
        (SOURCES + "relation q(id: int). q(J) :- 90 > T, sale(J, T).").replace("sale(", "sold("));
    assertThat(project.plan(WriteOptions.DEFAULT).entries())
        .map(Plan.Entry::reason)
        .contains("renamed from r", "renamed from sale");
    assertThat(statements())
        .isNotEmpty()
        .allMatch(statement -> statement.matches("(DROP|ALTER TABLE .* RENAME) .*"));
  }

  @Test
  void aRecursionGainsAMemberThatHasNoTableToSample() throws IOException {
    define(
        """
 relation r(id: int). relation q(id: int).
 r(I) :- sale(I, S), S < 90.
 q(S) :- r(I), sale(I, S).
 r(I) :- q(I), sale(I, _).""");
    assertThat(planned().explanation().rewriting()).isNotEmpty();
    assertThat(project.sync(WriteOptions.of(Strategy.INCREMENTAL)).relations())
        .contains(
            new RelationReport("r", Method.ADAPT, 27_000, 0, 0),
            new RelationReport("q", Method.ADAPT, 90, 90, 0));
  }

  @Test
  void anEditOfPreferencesIsToldWithoutTheNodesThatSettleKeys() throws IOException {
    String rules =
        """
        source a(id: int, v: int) by alice. source b(id: int, v: int) by bob.
        relation r(id: int, v: int). key r(id).
        r(I, V) :- a(I, V). r(I, V) :- b(I, V).
        """;
    define(rules + "prefer alice > bob.");
    project.sync();
    define(rules + "prefer bob > alice.");
    assertThat(planned().outcome().strategy()).isEqualTo(Method.ADAPT);
    assertThat(planned().reason()).isEqualTo("conflicts settled again");
    assertThat(planned().toString()).doesNotContain("#");
  }

  @Test
  void aCuratedSourcesEstimateIsNotCalledExact() throws IOException {
    define("accept open(7).");
    assertThat(project.plan(WriteOptions.DEFAULT).entries())
        .filteredOn(entry -> entry.outcome().name().equals("open"))
        .map(Plan.Entry::isExact)
        .containsExactly(false);
  }

  @Test
  void constantsAreShownAsRulesWriteThem() throws IOException {
    define(
        """
        source seen(day: date, note: text). relation r(note: text).
        r(N || "\\n") :- seen(date("2026-01-31"), N).""");
    assertThat(planned().explanation().edits())
        .contains("+ r(A || \"\\n\") :- seen(date(\"2026-01-31\"), A).");
  }

  @Test
  void aChangeOfDataIsNeverSearched() throws IOException {
    Files.writeString(folder.resolve("sale.csv"), "1,1\n", java.nio.file.StandardOpenOption.APPEND);
    List<Searching.Visit> visits = new ArrayList<>();
    Report report =
        project.sync(WriteOptions.DEFAULT.searchingBy(new Searching(Budget.DEFAULT, visits::add)));
    assertThat(report.relations())
        .contains(new RelationReport("r", Method.INCREMENTAL, 27_000, 0, 0));
    assertThat(visits).isEmpty();
  }
}
