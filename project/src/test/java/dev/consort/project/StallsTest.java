package dev.consort.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.formats.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the random histories do not reach: assertions, decisions, rewriting, the pool and
 * publishing.
 */
class StallsTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);
  private static final String RULES =
      """
      source sale(id: int, items: int) from "sale.csv".
      source town(name: text) from "town.csv".
      source void(id: int).
      source cap(most: int).
      source note(text: text).
      relation price(id: int, each: int).
      price(I, 60 / N) :- sale(I, N), !void(I).
      relation over(id: int).
      over(I) :- price(I, P), cap(M), P > M.
      relation visit(id: int, town: text).
      visit(I, T) :- sale(I, _), town(T).
      """;

  private Folder folder;
  private Project project;

  @BeforeEach
  void open(@TempDir Path path) {
    folder =
        new Folder(path.resolve("shop"))
            .write("consort.toml", "database = 'memory'\nexchange = '../exchange'");
    folder.write("town.csv", "name\nAyr\n");
    sales("1,3");
    project = Project.open(folder.path());
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void aSourceThatCannotBeReadKeepsItsRowsWithoutAVersionAndItsReadersGoOn() throws IOException {
    sync("");
    List<String> diff = Folder.diff(project);
    Instant read = project.status().sources().get(1).lastRead();
    Files.delete(folder.path().resolve("town.csv"));

    assertThat(follow().version()).isOne();
    assertThat(stalled()).containsExactly("town@1");
    assertThat(Folder.diff(project)).isEqualTo(diff);
    assertThat(project.status().sources().get(1).lastRead()).isEqualTo(read);
    assertThat(query("SELECT name, state, stalled_version FROM consort_status WHERE state <> 'ok'"))
        .containsExactly("[town, stalled, 1]", "[visit, behind, null]");
    assertThatThrownBy(() -> project.refresh(INCREMENTAL)).hasMessageContaining("town.csv");

    sales("2,3");
    assertThat(follow().relation("visit").strategy()).isEqualTo(Method.INCREMENTAL);
    assertThat(Folder.rows(project, "visit")).containsExactly("[2, Ayr]");

    restart();
    folder.write("town.csv", "name\nOban\n");
    project.following().catchUp(INCREMENTAL);
    assertThat(stalled()).isEmpty();
    assertThat(Folder.rows(project, "visit")).containsExactly("[2, Oban]");
  }

  @Test
  void anEditUnderWatchMayLeaveAStalledSourceButNotMisspellOne() throws IOException {
    sync("");
    Files.delete(folder.path().resolve("town.csv"));
    follow();

    folder.rules(RULES + "relation place(name: text).\nplace(T) :- town(T).");
    project.following().sync(INCREMENTAL);
    assertThat(Folder.rows(project, "place")).containsExactly("[Ayr]");
    for (String file : List.of("town.csv", "sale.csv")) {
      folder.rules(RULES.replace(file, "slip.csv"));
      assertThatThrownBy(() -> project.following().sync(INCREMENTAL))
          .hasMessageContaining("slip.csv");
    }
    assertThat(stalled()).containsExactly("town@1");
  }

  @Test
  void aFailedAssertionHoldsBackTheVersionUntilALaterChangeMendsIt() {
    sync("assert empty over.");
    project.apply(Change.insert("cap", 30L));
    sales("1,3", "2,1");

    assertThatThrownBy(this::follow).hasMessageContaining("assertion failed");
    assertThat(stalled()).containsExactly("sale@2");
    assertThat(project.status().stalled().get(0).cause().get(0).toString()).contains("over(2)");
    assertThat(Folder.rows(project, "visit")).containsExactly("[1, Ayr]");

    project.apply(Change.insert("void", 2L));
    project.following().catchUp(INCREMENTAL);
    assertThat(stalled()).isEmpty();
    assertThat(Folder.rows(project, "visit")).containsExactly("[1, Ayr]", "[2, Ayr]");
  }

  @Test
  void aWriteThatReachesAnAssertionThroughAStallIsRefusedUnlessItCuresIt() {
    sync("assert empty over.");
    project.apply(Change.insert("cap", 30L));
    sales("1,3", "2,0", "3,1");
    follow();
    assertThat(stalled()).containsExactly("price@2", "over@2");

    for (Change change : List.of(Change.insert("cap", 99L), Change.insert("void", 1L))) {
      assertThatThrownBy(() -> project.apply(change))
          .hasMessageContainingAll(
              "cannot be checked, because `price` is stalled at version 2", "sale(2, 0)");
      assertThatThrownBy(() -> project.apply(Stream.of(change), INCREMENTAL))
          .isInstanceOf(ConsortException.class);
    }
    assertThatThrownBy(() -> project.apply(Change.insert("void", 2L)))
        .hasMessageContaining("over(3)");
    assertThat(project.version()).isEqualTo(3);
    project.apply(Change.insert("note", "this reaches nothing"));

    project.apply(Stream.of(Change.insert("void", 2L), Change.insert("void", 3L)), INCREMENTAL);
    assertThat(stalled()).isEmpty();
    assertThat(Folder.rows(project, "price")).containsExactly("[1, 20]");
  }

  @Test
  void aFailureThatNobodyForesawIsNotSilent() {
    sync("");
    sales("2,3");
    WriteOptions failing =
        INCREMENTAL.reportingTo(
            activity -> {
              if (activity.equals("committing")) {
                throw new OutOfMemoryError();
              }
            });
    assertThatThrownBy(
            () -> project.following().refresh(source -> source.name().equals("sale"), failing))
        .isInstanceOf(OutOfMemoryError.class);
    assertThat(project.status().stalled())
        .extracting(Status.Stalled::reason)
        .containsExactly("out of memory");
    project.following().catchUp(INCREMENTAL);
    assertThat(stalled()).isEmpty();
    assertThat(Folder.rows(project, "price")).containsExactly("[2, 20]");
  }

  @Test
  void aStalledResultStaysAsOfTheLastReadThatItTookIn() {
    sync("");
    String asOf = "SELECT as_of FROM consort_status WHERE name = 'over'";
    List<String> before = query(asOf);
    project.apply(Change.insert("cap", 1L));
    sales("2,0");
    follow();
    follow();
    assertThat(stalled()).contains("over@2");
    assertThat(query(asOf)).isEqualTo(before).doesNotContain("[null]");
  }

  @Test
  void aNewAssertionWaitsForItsRelation() {
    stall("");
    folder.rules(RULES + "assert empty over.");
    assertThatThrownBy(() -> project.following().sync(INCREMENTAL))
        .hasMessageContaining("a new assertion cannot be checked");
  }

  @Test
  void aDecisionLeavesAStallOrCuresIt() {
    stall("");
    project.decide(Decision.reject("sale(1, 3)"));
    assertThat(stalled()).containsExactly("price@1", "over@1");
    assertThat(Folder.rows(project, "price")).containsExactly("[1, 20]");

    project.decide(Decision.reject("sale(2, 0)"));
    assertThat(stalled()).isEmpty();
    assertThat(Folder.rows(project, "price")).containsExactly("[3, 10]");
    assertThatThrownBy(() -> project.decide(Decision.forget("sale(2, 0)")))
        .hasMessageContaining("from sale(2, 0)");
  }

  @Test
  void aLongValueIsCutShortInTheRowsOfAnError() {
    folder.rules(RULES + "relation rate(n: int).\nrate(1 / (length(T) - 5000)) :- note(T).");
    project.sync();
    Change note = Change.insert("note", "😀".repeat(5000));
    assertThatThrownBy(() -> project.apply(note))
        .hasMessageContaining("from note(\"" + "😀".repeat(199) + "…)");
  }

  @Test
  void noEditAndNoQueryIsRewrittenOverAStalledResult() {
    String pairs =
        "SELECT a.id, b.id AS other FROM sale a JOIN sale b ON a.items = b.items AND a.id + b.id = 21";
    String views =
        "CREATE VIEW bad AS SELECT p.*, 1 / (id - 7) AS x FROM (%s) p;\n".formatted(pairs);
    String many =
        IntStream.range(10, 1000).mapToObj(id -> id + ",1").collect(Collectors.joining("\n"));
    folder.write("views.sql", views);
    sales(many);
    sync("");
    try (Answer answer = project.query(pairs)) {
      assertThat(answer.stages().get(0).reads()).as("while all is well").containsExactly("bad");
    }
    project.clearCache();
    sales(many, "7,1");
    follow();
    assertThat(stalled()).containsExactly("bad@1");

    List<String> fresh = List.of("[7, 14]", "[10, 11]", "[11, 10]", "[14, 7]");
    assertThat(query(pairs)).isEqualTo(fresh);
    folder.write("views.sql", views + "CREATE VIEW good AS " + pairs);
    project.following().sync(INCREMENTAL);
    assertThat(Folder.rows(project, "good")).isEqualTo(fresh);

    project.clearCache();
    assertThat(query("SELECT count(*), max(id) FROM bad")).containsExactly("[2, 11]");
    assertThat(project.cache()).isEmpty();
  }

  @Test
  void aStalledRelationIsNeitherPublishedNorLeftBehindByAPurge() {
    stall("share rows price.");
    assertThatThrownBy(() -> project.history().purge(false, INCREMENTAL))
        .hasMessageContaining("cannot be purged");
    assertThatThrownBy(() -> project.peers().publish())
        .hasMessageContaining("`price` cannot be published");
    project.apply(Change.insert("void", 2L));
    assertThat(project.peers().publish().sources())
        .extracting(RelationReport::rows)
        .containsExactly(2L);
  }

  @Test
  void aRequestInAGroupStartsNoStallAndMayCureOne() {
    stall("");
    GroupCommit commits = project.groupCommit();
    List<Submission> requests =
        Stream.of(
                "{\"relation\":\"cap\",\"weight\":1,\"row\":{\"most\":15}}",
                "{\"relation\":\"void\",\"weight\":1,\"row\":{\"id\":2}}")
            .map(StallsTest::request)
            .toList();
    commits.commit(requests);
    assertThat(stalled()).isEmpty();
    assertThat(Folder.rows(project, "over")).containsExactly("[1]");

    Submission undoing = request("{\"relation\":\"void\",\"weight\":-1,\"row\":{\"id\":2}}");
    commits.commit(List.of(undoing));
    assertThatThrownBy(undoing.outcome()::join).hasMessageContaining("from sale(2, 0)");
    assertThat(stalled()).isEmpty();
  }

  private static Submission request(String line) {
    Input body =
        new Input("request", () -> new ByteArrayInputStream(line.getBytes(StandardCharsets.UTF_8)));
    return new Submission(body, line.length(), null, new CompletableFuture<>());
  }

  private void stall(String moreRules) {
    sync(moreRules);
    sales("1,3", "2,0", "3,6");
    follow();
    assertThat(stalled()).containsExactly("price@1", "over@1");
  }

  private void sync(String moreRules) {
    folder.rules(RULES + moreRules);
    project.sync();
  }

  private void sales(String... rows) {
    folder.write("sale.csv", "id,items\n" + String.join("\n", rows) + "\n");
  }

  private Report follow() {
    return project.following().refresh(source -> true, INCREMENTAL);
  }

  private void restart() {
    project.close();
    project = Project.open(folder.path());
  }

  private List<String> stalled() {
    return project.status().stalled().stream()
        .map(each -> each.name() + "@" + each.version())
        .toList();
  }

  private List<String> query(String sql) {
    try (Answer answer = project.query(sql)) {
      return answer.rows().stream().map(Object::toString).toList();
    }
  }
}
