package dev.consort.project.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.RevisionText;
import dev.consort.project.RowEvent;
import dev.consort.project.Snapshot;
import dev.consort.project.Version;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import dev.consort.project.scripts.Contents;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Undo, the log, and the names of versions. */
class UndoTest {
  private static final String RULES =
      """
      source listed(s: text, f: text) from "listed.csv".
      source extinct(s: text).
      relation living(s: text, f: text).
      living(S, F) :-
        listed(S, F),
        !extinct(S).
      """;
  private static final WriteOptions ADA = WriteOptions.DEFAULT.by("ada");

  @TempDir Path folder;
  private Project project;
  private ProjectHistory history;

  @BeforeEach
  void open() throws IOException {
    Files.writeString(folder.resolve("main.dl"), RULES);
    Files.writeString(folder.resolve("listed.csv"), "s,f\nwolf,dog\ndodo,bird\n");
    project = Project.open(folder, Settings.DEFAULT.with("memory", null));
    project.sync(ADA);
    history = project.history();
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void keptRowsAreTakenBackOnceAndLaterWorkStays() throws IOException {
    project.apply(Change.insert("extinct", "dodo"), Change.insert("extinct", "moa"));
    project.apply(Change.delete("extinct", "moa"), Change.insert("extinct", "auk"));
    assertThatThrownBy(() -> history.undo("2", ADA))
        .hasMessageContaining("extinct(\"moa\")")
        .hasMessageContaining("a later one has deleted it");
    Files.writeString(folder.resolve("main.dl"), RULES.replace("extinct", "gone"));
    project.sync(ADA.renaming(Map.of("extinct", "gone")));
    project.apply(Change.insert("gone", "wolf"));

    assertThat(history.previewUndo("3", ADA).report().relation("gone").inserted()).isOne();
    assertThat(project.version()).isEqualTo(5);
    assertThat(history.undo("3", ADA).report().version()).isEqualTo(6);

    assertThat(rows("gone")).containsExactly("gone(\"dodo\")", "gone(\"moa\")", "gone(\"wolf\")");
    assertThatThrownBy(() -> history.undo("3", ADA))
        .hasMessageContaining("version 6 has already undone version 3");
    history.undo("latest", ADA);
    assertThat(rows("gone")).containsExactly("gone(\"auk\")", "gone(\"dodo\")", "gone(\"wolf\")");
    assertThat(history.undo("3", ADA).report().version()).isEqualTo(8);
  }

  @Test
  void thePastIsReadAcrossAFilesFirstDecisionAndItsLast() throws IOException {
    project.decide(Decision.reject("listed(\"dodo\", \"bird\")"));
    Files.writeString(folder.resolve("listed.csv"), "s,f\ndodo,bird\nemu,bird\n");
    project.sync();
    project.decide(Decision.forget("listed(\"dodo\", \"bird\")"));
    Files.writeString(folder.resolve("listed.csv"), "s,f\n");
    project.sync();

    assertThat(List.of(1, 2, 3, 4))
        .map(
            version -> {
              try (Snapshot past = history.at(version)) {
                return past.rows("living").stream().map(row -> row.get(0)).toList().toString();
              }
            })
        .containsExactly("[dodo, wolf]", "[wolf]", "[emu]", "[dodo, emu]");
  }

  @Test
  void aDecisionComesBackWithItsAuthorTimeAndReason() throws IOException {
    project.decide(List.of(Decision.reject("living(\"dodo\", \"bird\")").because("1662")), ADA);
    String rejected = Files.readString(folder.resolve("curation.dl"));
    project.decide(
        List.of(
            Decision.accept("living(\"dodo\", \"bird\")"),
            Decision.accept("living(\"yeti\", \"ape\")")),
        ADA.by("ben"));
    assertThatThrownBy(() -> history.undo("2", ADA))
        .hasMessageContaining("has changed since version 2");

    history.undo("3", ADA.by("cy"));

    assertThat(folder.resolve("curation.dl")).hasContent(rejected);
    assertThat(rows("living")).containsExactly("living(\"wolf\", \"dog\")");
    history.undo("2", ADA);
    assertThat(rows("living")).hasSize(2);
    assertThat(log())
        .map(
            entry ->
                entry.author() + " " + entry.command() + " " + entry.revision().decisions().size())
        .containsExactly(
            "ada sync 0", "ada reject 1", "ben accept 3", "cy undo 3 3", "ada undo 2 1");
  }

  @Test
  void anAcceptanceDoesNotComeBackOverALaterOneWithItsKey() throws IOException {
    Files.writeString(folder.resolve("main.dl"), RULES + "key living(s).\n");
    project.sync(ADA);
    project.decide(List.of(Decision.accept("living(\"wolf\", \"cat\")")), ADA);
    project.decide(List.of(Decision.forget("living(\"wolf\", _)")), ADA);
    project.decide(List.of(Decision.accept("living(\"wolf\", \"fox\")")), ADA.by("ben"));

    assertThatThrownBy(() -> history.previewUndo("4", ADA)).hasMessageContaining("accepted by ben");
    assertThatThrownBy(() -> history.undo("4", ADA)).hasMessageContaining("accepted by ben");

    assertThat(rows("living")).contains("living(\"wolf\", \"fox\")");
    history.undo("5", ADA);
    history.undo("4", ADA);
    assertThat(rows("living")).contains("living(\"wolf\", \"cat\")");
  }

  @Test
  void whatCameFromFilesIsNamed() throws IOException {
    assertThatThrownBy(() -> history.undo("1", ADA)).hasMessageContaining("version 1 is the first");
    project.apply(Change.insert("extinct", "dodo"));
    Files.writeString(folder.resolve("main.dl"), RULES.lines().findFirst().orElseThrow());
    project.sync(ADA.dropping(List.of("extinct")));
    assertThatThrownBy(() -> history.undo("3", ADA))
        .hasMessageContaining("restore main.dl as of version 2")
        .hasMessageContaining("show extinct --at 2");
    assertThatThrownBy(() -> history.undo("2", ADA))
        .hasMessageContaining("`extinct` has been removed");
    Files.writeString(folder.resolve("listed.csv"), "s,f\nwolf,dog\n");
    Files.writeString(folder.resolve("curation.dl"), "reject listed(\"wolf\", _).\n");
    project.sync();

    assertThat(history.undo("4", ADA).restore()).containsExactly("listed.csv");
    assertThat(rows("listed")).containsExactly("listed(\"wolf\", \"dog\")");
  }

  @Test
  void theLogNamesTheDefinitionsThatAComparisonOfWholeFilesFinds() throws IOException {
    String extra = "relation one(n: int).\none(1).\n";
    for (String text :
        List.of(
            RULES + extra,
            extra
                + RULES.replace("  !extinct(S).", "  // Not the dead.\n  !extinct(S), S != \"\"."),
            extra
                + RULES.replace("  !extinct(S).", "  // Not the dead.\n  !extinct(S), S != \"x\"."),
            "/* a.\n*/" + extra.replace("(1)", "(2)") + RULES,
            RULES)) {
      Files.writeString(folder.resolve("main.dl"), text);
      project.sync();
    }
    List<String> expected =
        List.of(
            "added extinct, listed, living",
            "added one",
            "edited living",
            "edited living",
            "edited living, one",
            "removed one");
    assertThat(log()).map(entry -> RevisionText.of(entry.revision(), false)).isEqualTo(expected);
    assertThat(log())
        .map(
            entry ->
                RevisionText.of(
                    history.revision("" + (entry.number() - 1), "" + entry.number()), false))
        .isEqualTo(expected);
    assertThat(history.revision("1", "2").definitions().get(0).added())
        .containsExactly("relation one(n: int).", "one(1).");
  }

  @Test
  void aRowsEventsNameTheSourceRowsDecisionsAndEditsThatDidIt() throws IOException {
    project.apply(Change.insert("extinct", "dodo"), Change.insert("extinct", "moa"));
    project.apply(Change.insert("extinct", "wolf"));
    project.apply(Change.delete("extinct", "dodo"));
    Files.writeString(folder.resolve("listed.csv"), "s,f\ndodo,pigeon\nemu,bird\n");
    project.sync();
    project.decide(Decision.reject("living(\"dodo\", _)"), Decision.reject("living(\"emu\", _)"));
    history.undo("latest", ADA);
    Files.writeString(folder.resolve("main.dl"), RULES.replace("living", "alive"));
    project.sync();

    List<RowEvent> events = history.of("living(\"dodo\", _)", 20);

    assertThat(events)
        .map(
            event ->
                event.version().number()
                    + " "
                    + event.weight()
                    + (event.isCertain() ? " " : " probably ")
                    + String.join("; ", event.causes()).replaceAll(" by .*", ""))
        .containsExactly(
            "1 1 + listed(\"dodo\", \"bird\")",
            "2 -1 probably + extinct(\"dodo\")",
            "4 1 - extinct(\"dodo\")",
            "5 -1 - listed(\"dodo\", \"bird\")",
            "5 1 + listed(\"dodo\", \"pigeon\")",
            "6 -1 probably reject living(\"dodo\", _)",
            "7 1 probably withdrew reject living(\"dodo\", _)",
            "8 -1 removed living");
    assertThat(history.of("living(\"dodo\", _)", 2)).isEqualTo(events.subList(6, 8));
    assertThatThrownBy(() -> history.of("alvie(_, _)", 2))
        .hasMessageContaining("did you mean `alive`");
  }

  @Test
  void aRowThatTheClockTookAwaySaysSo() throws IOException {
    Files.writeString(
        folder.resolve("v.sql"),
        "CREATE VIEW due AS SELECT s FROM listed WHERE now() < timestamptz '2026-02-01';");
    project.sync(ADA.at(Instant.parse("2026-01-31T00:00:00Z")));
    project.sync(ADA.at(Instant.parse("2026-02-02T00:00:00Z")));

    assertThat(history.of("due(\"wolf\")", 1).get(0).causes()).containsExactly("the clock moved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "embedded", "postgres"})
  void rowsFromBeforeAnEditOfTheirTypesAreTakenBackWhereTheyFit(String engine) throws Exception {
    Path own = Files.createDirectory(folder.resolve(".own"));
    String database =
        engine.equals("postgres")
            ? PostgresCluster.shared().url(PostgresCluster.shared().createDatabase())
            : engine;
    String table = "CREATE TYPE risk AS ENUM (%s); CREATE TABLE rated (r risk, at timestamptz%s);";
    Files.writeString(own.resolve("t.sql"), table.formatted("'low', 'gone', 'high'", ""));
    Instant noon = Instant.parse("2026-01-31T12:00:00Z");
    try (Project first = Project.open(own, Settings.read(own).with(database, null))) {
      first.sync(ADA);
      first.apply(Change.insert("rated", "low", noon), Change.insert("rated", "gone", noon));
      first.apply(Change.delete("rated", "low", noon), Change.insert("rated", "high", null));
      first.apply(Change.delete("rated", "gone", noon));
    }
    Files.writeString(own.resolve("t.sql"), table.formatted("'high', 'mid', 'low'", ", n int"));
    Files.writeString(own.resolve("consort.toml"), "time_zone = 'Asia/Tokyo'");
    try (Project edited = Project.open(own, Settings.read(own).with(database, null))) {
      edited.sync(ADA);
      assertThatThrownBy(() -> edited.history().undo("4", ADA))
          .hasMessageContainingAll("the rows of version 4 no longer fit `rated`", "gone");
      edited.history().undo("3", ADA);
      String rows = "SELECT r::text, at::text, n FROM rated";
      try (Answer answer = edited.history().query("latest", rows)) {
        assertThat(answer.rows())
            .containsExactly(Arrays.asList("low", "2026-01-31 21:00:00+09", null));
      }
      Files.writeString(own.resolve("t.sql"), "CREATE TABLE rated (at date);");
      edited.sync(ADA.dropping(Set.of("rated")));
      assertThatThrownBy(() -> edited.history().undo("6", ADA))
          .hasMessageContaining("would lose its column `r`");
    }
  }

  @Test
  void anEditedEnumIsAnEditedDefinition() throws IOException {
    String edited = "CREATE TYPE risk AS ENUM ('low', 'high')";
    Files.writeString(folder.resolve("v.sql"), "CREATE TYPE risk AS ENUM ('low');");
    project.sync(ADA);
    Files.writeString(folder.resolve("v.sql"), edited + ";");
    project.sync(ADA);

    assertThat(history.revision("2", "3").definitions().get(0).added())
        .singleElement()
        .asString()
        .startsWith(edited);
  }

  @Test
  void eachVersionIsReadInItsOwnTimeZone() throws IOException {
    String day = "SELECT (timestamptz '2026-01-31 23:00Z')::date::text AS day";
    Files.writeString(folder.resolve("v.sql"), "CREATE VIEW today AS " + day + ";");
    for (String zone : List.of("UTC", "Asia/Tokyo", "UTC")) {
      project.close();
      Files.writeString(folder.resolve("consort.toml"), "time_zone = '" + zone + "'");
      project = Project.open(folder, Settings.read(folder).with("memory", null));
      project.sync(ADA);
    }
    history = project.history();

    assertThat(history.of("today(_)", 4))
        .map(event -> event.version().number() + " " + event.weight() + " " + event.fact())
        .containsExactly(
            "3 -1 today(\"2026-01-31\")",
            "3 1 today(\"2026-02-01\")",
            "4 -1 today(\"2026-02-01\")",
            "4 1 today(\"2026-01-31\")");
    try (Answer answer = history.query("3", day)) {
      assertThat(answer.rows()).containsExactly(List.of("2026-02-01"));
    }
  }

  @Test
  void versionsAreFoundByTimeAndExpireWithAge() throws InterruptedException {
    Instant first = Instant.parse(history.time("1"));
    history.tag("start", ADA);
    project.apply(Change.insert("extinct", "dodo"));
    Instant second = Instant.parse(history.time("2"));
    Thread.sleep(Math.max(0, Duration.between(Instant.now(), second.plusMillis(1010)).toMillis()));
    project.apply(Change.insert("extinct", "moa"));

    assertThat(history.version(second.toString())).isEqualTo(2);
    assertThat(history.version(second.atOffset(ZoneOffset.ofHours(5)).toString())).isEqualTo(2);
    assertThat(history.version(history.time("3").substring(0, 10))).isEqualTo(3);
    assertThatThrownBy(() -> history.at(first.minusSeconds(1).toString()))
        .hasMessageContaining("there was no version at");

    project
        .withSettings(project.settings().withHistory(new HistoryLimits(Duration.ZERO, 1_000_000)))
        .apply(Change.insert("extinct", "auk"));

    assertThat(history.extent().oldest()).isGreaterThan(1);
    try (Snapshot start = history.at("start")) {
      assertThat(start.rows("extinct")).isEmpty();
    }
    history.untag("start");
    assertThatThrownBy(() -> history.at(1)).hasMessageContaining("version 1 is no longer kept");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "0, there is no version 0",
    "2, they go from 1 to 1",
    "frist, did you mean `first`",
    "2026-02-30, is not a time",
    "'', there is no tag",
    "bob=1, does not read the peer"
  })
  void aWrongNameOfAVersionIsExplained(String at, String message) {
    history.tag("first", ADA);
    assertThatThrownBy(() -> history.at(at))
        .isInstanceOf(ConsortException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "2026-01-31", "latest", "a=1", "a b", "../a", ""})
  void aTagCannotLookLikeAnotherName(String name) {
    assertThatThrownBy(() -> history.tag(name, ADA)).hasMessageContaining("cannot be a tag");
  }

  private List<String> rows(String name) {
    return Contents.of(project).rows().get(name);
  }

  private List<Version> log() {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.log();
    }
  }
}
