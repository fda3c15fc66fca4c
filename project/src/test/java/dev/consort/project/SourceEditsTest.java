package dev.consort.project;

import static dev.consort.project.Folder.diff;
import static dev.consort.project.Folder.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceEditsTest {
  @TempDir Path path;
  private Folder folder;
  private Project project;

  @BeforeEach
  void keepARow() {
    folder = new Folder(path).rules("source note(gene: int, remark: text).");
    project = folder.open();
    project.sync();
    project.apply(Change.insert("note", 700, "x"));
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void keptRowsFollowTheirColumns() {
    assertThat(afterEdit("source note(remark: text, seen: date, gene: int)."))
        .containsExactly("[x, null, 700]");
    assertThat(diff(project)).containsExactly("-1 note[700, x]", "1 note[x, null, 700]");
    assertThat(afterEdit("source Note(comment: text, seen: date, gene: decimal(5,1))."))
        .containsExactly("[x, null, 700.0]");
    assertThat(afterEdit("source note(gene: text, seen: date, comment: text)."))
        .containsExactly("[700.0, null, x]");
    assertThat(afterEdit("source note(comment: text, seen: date, gene: text)."))
        .containsExactly("[x, null, 700.0]");
    assertThat(project.apply(Change.delete("note", "x", null, "700.0")).relation("note").rows())
        .isZero();
  }

  @Test
  void editsThatWouldLoseKeptRowsAreRefused() {
    folder.write("note.csv", "gene,remark\n1,y\n");
    Map<String, String> causes =
        Map.of(
            "", "no longer declared",
            "relation note(gene: int, remark: text).", "no longer a kept source",
            "source note(gene: int, remark: text) from \"note.csv\".", "no longer a kept source",
            "source note(gene: int).", "lose its column `remark`",
            "source note(gene: date, remark: text).", "cannot change from int to date",
            "source note(gene: decimal(2,0), remark: text).", "do not fit");

    causes.forEach(
        (rules, cause) ->
            assertThatThrownBy(() -> afterEdit(rules))
                .hasMessageContainingAll(cause, "--drop note"));

    assertThat(rows(project, "note")).containsExactly("[700, x]");
  }

  @Test
  void aKeptNumberBecomesAFloatOnlyIfNoDigitIsLost() {
    long odd = (1L << 53) + 1;
    String floats = "source note(gene: float, remark: text).";
    project.apply(Change.insert("note", odd, "y"), Change.insert("note", null, "z"));
    assertThatThrownBy(() -> afterEdit(floats)).hasMessageContaining(odd + " does not fit float");
    afterEdit("source note(gene: decimal(20,1), remark: text).");
    assertThatThrownBy(() -> afterEdit(floats)).hasMessageContaining("does not fit float");

    project.apply(Change.delete("note", odd, "y"));
    assertThat(afterEdit(floats)).containsExactlyInAnyOrder("[700.0, x]", "[null, z]");
  }

  @Test
  void dropDiscardsTheRowsOfTheNamedSource() {
    assertThatThrownBy(() -> project.sync(WriteOptions.DEFAULT.dropping(List.of("nite"))))
        .hasMessageContaining("did you mean `note`");
    folder.rules("");

    project.sync(WriteOptions.DEFAULT.dropping(List.of("note")));

    assertThat(diff(project)).containsExactly("-1 note[700, x]");
    assertThat(afterEdit("source note(gene: int, remark: text).")).isEmpty();
  }

  @Test
  void aRenamedSourceTakesItsRowsAlongOnlyWhenTold() {
    String memo = "source memo(remark: text, gene: int, day: date). ";
    assertThatThrownBy(() -> afterEdit(memo + "relation g(a: int). g(A) :- memo(gene: A)."))
        .hasMessageContaining("--rename note=memo");

    project.sync(WriteOptions.DEFAULT.renaming(Map.of("Note", "memo")));

    assertThat(diff(project))
        .containsExactlyInAnyOrder("-1 note[700, x]", "1 memo[x, 700, null]", "1 g[700]");
    project.apply(Change.delete("memo", "x", 700, null));
    assertThat(rows(project, "g")).isEmpty();
  }

  @Test
  void aRenamingThatWouldLoseOrMixRowsIsRefused() {
    String other = "source other(gene: int, remark: text). ";
    afterEdit(other + "source note(gene: int, remark: text).");
    folder.rules(other + "source memo(gene: int).");
    Map.of("memo", "lose its column", "other", "rows of its own", "none", "declares no kept")
        .forEach(
            (name, cause) ->
                assertThatThrownBy(
                        () -> project.sync(WriteOptions.DEFAULT.renaming(Map.of("note", name))))
                    .hasMessageContaining(cause));
    assertThatThrownBy(() -> project.sync(WriteOptions.DEFAULT.renaming(Map.of("other", "memo"))))
        .hasMessageContaining("still declares `other`");
    assertThat(rows(project, "note")).containsExactly("[700, x]");
  }

  @Test
  void dropEmptiesASourceThatIsStillDeclared() {
    assertThat(
            project.sync(WriteOptions.DEFAULT.dropping(List.of("note"))).relation("note").deleted())
        .isEqualTo(1);
    assertThat(rows(project, "note")).isEmpty();
  }

  @Test
  void onlyRowsThatReallyChangeInAGlobCount() throws IOException {
    folder.rules("source note(gene: int, remark: text). source n(a: int) from \"n/*.csv\".");
    folder.write("n/1.csv", "a\n1\n2\n2\n").write("n/2.csv", "a\n3\n");
    long version = project.sync().version();
    List<String> first = diff(project);

    folder.write("n/1.csv", "a\n1\n2\n").write("n/2.csv", "a\n3\n2\n");
    assertThat(project.sync().version()).isEqualTo(version);
    assertThat(diff(project)).isEqualTo(first);

    Files.delete(path.resolve("n/2.csv"));
    folder.write("n/3.csv", "a\n3\n4\n");
    project.sync();
    assertThat(diff(project)).containsExactly("-1 n[2]", "1 n[4]");
    assertThat(rows(project, "n")).containsExactly("[1]", "[2]", "[3]", "[4]");
  }

  @Test
  void aFileSourceThatBecomesKeptKeepsItsRowsAndCanGoBack() {
    String note = "source note(gene: int, remark: text). ";
    folder.write("n.csv", "a\n1\n").rules(note + "source n(a: int) from \"n.csv\".");
    project.sync();
    folder.rules(note + "source n(a: int).");
    project.sync();
    project.apply(Change.insert("n", 2));
    assertThat(rows(project, "n")).containsExactly("[1]", "[2]");

    folder.rules(note + "source n(a: int) from \"n.csv\".");
    project.sync(WriteOptions.DEFAULT.dropping(List.of("n")));

    assertThat(diff(project)).containsExactly("-1 n[2]");
  }

  private List<String> afterEdit(String rules) {
    folder.rules(rules);
    project.sync();
    return rows(project, "note");
  }
}
