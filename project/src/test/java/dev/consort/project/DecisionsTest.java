package dev.consort.project;

import static dev.consort.project.Folder.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.program.Attribution;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.ProgramText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecisionsTest {
  private static final String RULES =
      """
      source hers(name: text, colour: text) from "hers.csv" by alice.
      source his(name: text, colour: text) by bob.
      relation guide(name: text, colour: text).
      guide(N, C) :- hers(N, C).
      guide(N, C) :- his(N, C).
      key guide(name).
      """;

  @TempDir Path path;
  private Folder folder;
  private Project project;

  @BeforeEach
  void disagree() {
    folder =
        new Folder(path).rules(RULES).write("hers.csv", "name,colour\nPan,tan\nGorilla,black\n");
    project = folder.open();
    project.sync();
    project.apply(Change.insert("his", "Pan", "pink"), Change.insert("his", "Gorilla", "black"));
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void aDecisionReplacesTheEarlierOneAndKeepsEveryComment() throws IOException {
    folder.write(
        "curation.dl",
        "\uFEFF// 🐒 notes\r\nreject GUIDE(colour: \"tan\", /* old */ name: \"Pan\"). // see plate 4\r\n  reject guide(\"x\", _).\r\n// end");
    project.sync();

    project.decide(
        Decision.accept("guide(\"Pan\", \"tan\")"),
        Decision.forget("guide(name: \"x\")"),
        Decision.reject("his(\"a\\u0008\\\"\", _)"));

    assertThat(curation())
        .isEqualTo(
            "// 🐒 notes\r\n/* old */accept guide(\"Pan\", \"tan\"). // see plate 4\r\n// end\r\nreject his(\"a\\u0008\\\"\", _).\r\n");
    assertThat(rows(project, "guide")).containsExactly("[Gorilla, black]", "[Pan, tan]");
    assertThat(project.sync().version()).isEqualTo(4);
  }

  @Test
  void aDecisionIsAppliedAlone() throws IOException {
    folder
        .write("hers.csv", "name,colour\nPan,tan\nPongo,red\n")
        .write("curation.dl", "reject guide(\"Gorilla\", _).\n")
        .write("broken.dl", "oops");

    project.decide(Decision.reject("hers(\"Pan\", _)"));
    assertThat(rows(project, "guide")).containsExactly("[Gorilla, black]", "[Pan, pink]");
    assertThat(curation()).isEqualTo("reject guide(\"Gorilla\", _).\nreject hers(\"Pan\", _).\n");

    project.decide(Decision.forget("hers(\"Pan\", _)"));
    assertThat(rows(project, "hers")).containsExactly("[Gorilla, black]", "[Pan, tan]");

    Files.delete(path.resolve("broken.dl"));
    project.sync();
    assertThat(rows(project, "guide")).containsExactly("[Pongo, red]");
  }

  @Test
  void aRefusedDecisionChangesNeitherFileNorDatabase() throws IOException {
    project.decide(Decision.reject("guide(\"Pan\", _)"));
    String before = curation();

    assertThatThrownBy(() -> project.decide(Decision.accept("guide(\"Pan\", \"tan\")")))
        .hasMessageStartingWith("this row of `guide` is both accepted and rejected")
        .hasMessageContaining("curation.dl:1:8: it is rejected here");
    assertThatThrownBy(() -> project.decide(Decision.forget("guide(\"Pan\", \"tan\")")))
        .hasMessageContaining("no decision on");

    assertThat(project.sync().version()).isEqualTo(3);
    assertThat(curation()).isEqualTo(before);
  }

  @Test
  void theNextCommandFinishesADecisionThatWasCutOffAfterItsCommit() throws IOException {
    Decision decision =
        new Decision(
            Decision.Verdict.REJECT,
            "guide(\"Pan\", \"tan\")",
            new Attribution("Ada", "2026-01-31", "faded"));
    project.decide(decision);
    String decided = curation();
    leaveJournal(decision);
    Files.delete(path.resolve("curation.dl"));
    assertThat(project.sync().version()).isEqualTo(3);
    assertThat(curation()).isEqualTo(decided);
    try (Snapshot snapshot = project.snapshot()) {
      assertThat(snapshot.decisions()).map(RecordedDecision::again).containsExactly(decision);
    }
  }

  @Test
  void theNextCommandForgetsADecisionThatWasCutOffBeforeItsCommit() {
    folder.write("curation.dl", "reject guide(\"Pan\", \"tan\").\n");
    leaveJournal(Decision.reject("guide(\"Pan\", \"tan\")"));
    assertThat(path.resolve("curation.dl").toFile().delete()).isTrue();

    assertThat(project.sync().openConflicts()).isEqualTo(1);
    assertThat(path.resolve("curation.dl")).doesNotExist();
  }

  @Test
  void conflictsShowEachSidesPeersAndStaleRejections() {
    assertThat(conflicts())
        .containsExactly(
            "open {name=Pan}: [Pan, pink] TIED [bob, local]; [Pan, tan] TIED [alice, local]");

    folder.write(
        "trust.dl",
        "prefer alice > bob. reject guide(\"Hylobates\", _). reject his(\"Gorilla\", _). reject his(_, \"black\"). reject his(null, null).");
    assertThat(project.sync().openConflicts()).isZero();
    assertThat(conflicts())
        .containsExactly(
            "settled {name=Pan}: [Pan, tan] WON [alice, local]; [Pan, pink] LOST [bob, local]",
            "guide {0=Hylobates}",
            "his {0=null, 1=null}");

    project.decide(Decision.accept("guide(\"Pan\", \"pink\")"));
    assertThat(conflicts())
        .contains(
            "settled {name=Pan}: [Pan, pink] ACCEPTED [bob, local]; [Pan, tan] LOST [alice, local]");
  }

  @Test
  void exportHoldsRejectedRowsToo() {
    project.decide(Decision.reject("his(\"Pan\", _)"));

    List<Object> names = new ArrayList<>();
    try (Snapshot snapshot = project.snapshot()) {
      snapshot.export((relation, change) -> names.add(change.row().get(0)));
    }

    assertThat(names).containsExactly("Gorilla", "Pan");
    assertThat(rows(project, "his")).containsExactly("[Gorilla, black]");
  }

  private void leaveJournal(Decision decision) {
    String digest = ProgramText.read(path, Settings.DEFAULT).digest();
    new CurationFile(path).promise(digest, project.program(), List.of(decision));
  }

  /** Without authors and times. */
  private String curation() throws IOException {
    return Files.readString(path.resolve("curation.dl"))
        .replaceAll(" by \"[^\"]*\" at \"[^\"]*\"", "");
  }

  private List<String> conflicts() {
    List<String> lines = new ArrayList<>();
    try (Snapshot snapshot = project.snapshot()) {
      snapshot.conflicts(
          conflict ->
              lines.add(
                  (conflict.isOpen() ? "open " : "settled ")
                      + conflict.key()
                      + ": "
                      + conflict.sides().stream()
                          .map(side -> side.row() + " " + side.standing() + " " + side.peers())
                          .collect(Collectors.joining("; "))));
      snapshot.staleRejections(pattern -> lines.add(pattern.relation() + " " + pattern.values()));
    }
    return lines;
  }
}
