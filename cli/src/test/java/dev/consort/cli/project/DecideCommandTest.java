package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecideCommandTest {
  private static final String TAN = "guide(\"Pan\", \"tan\")";
  private static final String PINK = "guide(\"Pan\", \"pink\")";

  @TempDir Path folder;

  @BeforeEach
  void disagree() throws IOException {
    write("consort.toml", "database = 'memory'");
    write(
        "main.dl",
        """
        source hers(name: text, colour: text) by alice.
        source his(name: text, colour: text) by bob.
        relation guide(name: text, colour: text).
        guide(N, C) :- hers(N, C); his(N, C).
        key guide(name).
        """);
    write(
        "views.sql",
        "CREATE VIEW \"by colour\" AS SELECT colour, count(*) AS n FROM guide GROUP BY colour;");
    run("sync").succeeded();
    run(
            "insert",
            "hers(\"Pan\", \"tan\")",
            "his(\"Pan\", \"pink\")",
            "hers(\"Ateles, é\", \"red\")",
            "his(\"Ateles, é\", \"black\")")
        .succeeded();
  }

  @Test
  void theAuthorTimeAndReasonAreKeptAndShown() throws IOException {
    run("accept", TAN, "--author", "Ada \"L\"", "--reason", "plate 4.\nreject guide(_, _).")
        .succeeded();
    String attribution =
        "by \"Ada \\\"L\\\"\" at \"TIME\" because \"plate 4.\\nreject guide(_, _).\"";
    assertThat(timeless(curation())).isEqualTo("accept " + TAN + " " + attribution + ".\n");
    assertThat(timeless(run("conflicts").succeeded())).contains(attribution);
    String story = "accepted by Ada \"L\" at TIME because \"plate 4.";
    assertThat(timeless(run("why", TAN).succeeded())).contains(story, "curation.dl:1");
    assertThat(timeless(run("why-not", PINK).succeeded()))
        .contains("loses its key to " + TAN + " (" + story);

    String before = curation();
    assertThat(run("accept", TAN, "--author", "Ben").succeeded())
        .contains("version 3: no rows changed");
    assertThat(curation()).isEqualTo(before);
    run("reject", "guide(_, \"red\")", "--author", "Ben", "--reason", "a typo").succeeded();
    assertThat(timeless(run("why-not", "guide(\"Ateles, é\", \"red\")", "--json").succeeded()))
        .contains(
            """
            "decision":{"verdict":"reject","row":"guide(_, \\"red\\")","author":"Ben","time":"TIME","reason":"a typo","place":"curation.dl:2","withdrawable":true}""");
  }

  @Test
  void acceptingTheLosingSideReplacesTheDecision() throws IOException {
    run("accept", TAN, "--author", "Ada").succeeded();
    Run preview = run("accept", PINK, "--dry-run");
    assertThat(preview.succeeded())
        .containsPattern("\\+ +Pan +pink")
        .containsPattern("- +tan +1")
        .contains("4 rows would change");
    assertThat(preview.err()).contains("would withdraw " + TAN + ", accepted by Ada");
    assertThat(accepted()).containsExactly(TAN);
    assertThat(rows()).containsExactly("Pan,tan");
    assertThat(run("accept", TAN, "--dry-run").succeeded()).startsWith("0 rows would change");

    assertThat(run("accept", PINK).err()).contains("withdrew " + TAN);
    assertThat(accepted()).containsExactly(PINK);
    assertThat(rows()).containsExactly("Pan,pink");
    assertThat(run("accept", TAN, PINK).failed()).contains("have the same key", TAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "json"})
  void anEditedExportIsFedBack(String format) throws IOException {
    String export = run("conflicts", "--open", "--format", format).succeeded();
    assertThat(Run.withInput(export, folder, "accept", "--from", "-").failed())
        .contains("have the same key");
    String edited =
        format.equals("json")
            ? export.replaceAll("\\{\"row\":\\{[^}]*}[^}]*\\[\"bob\"]},?", "").replace(",]", "]")
            : export.replaceAll("(?m)^.*bob.*\n", "");
    Run.withInput(edited, folder, "accept", "--from", "-", "--reason", "Alice is careful")
        .succeeded();
    assertThat(rows()).containsExactly("\"Ateles, é\",red", "Pan,tan");
    assertThat(curation().lines())
        .hasSize(2)
        .allMatch(line -> line.endsWith(" because \"Alice is careful\"."));

    write("back." + format, edited);
    run("forget", "--from", "back." + format).succeeded();
    assertThat(curation()).isEmpty();
  }

  @Test
  void valuesOfEveryKindSurviveAnExportAsJson() throws IOException {
    write(
        "kinds.dl",
        """
      relation r(k: int, j: jsonb, a: text[], s: text, d: decimal(5,2)). key r(k).
      r(1, "{\\"a\\": [1, 2.50]}", "{x,\\"y z\\"}", "", 1.5).
      r(1, "\\"word\\"", "{}", "null", 2).
      r(1, "null", null, unknown("guess.1(\\"a\\")"), null).
      """);
    run("sync").succeeded();
    Run rejected =
        Run.withInput(run("conflicts", "--json").succeeded(), folder, "reject", "--from", "-");
    assertThat(rejected.err()).doesNotContain("warning", "error");
    assertThat(curation().lines()).filteredOn(line -> line.startsWith("reject r(")).hasSize(3);
    assertThat(run("conflicts", "--json").succeeded()).isEmpty();
  }

  @Test
  void aFileGivesFactsOrATableWithReasons() throws IOException {
    write(
        "sheet.csv", "\uFEFFRow;Reason\r\n\"guide(\"\"Pan\"\", \"\"tan\"\")\";seen twice\r\n;\r\n");
    run("accept", "--from", "sheet.csv", "--reason", "unused").succeeded();
    assertThat(curation()).contains("because \"seen twice\"");
    write("facts.txt", "// doubtful\n\nguide(_, \"red\").\nguide(\"Pan\", 3)\n");
    assertThat(run("reject", "--from", "facts.txt").failed()).contains("facts.txt:4");
    write("facts.txt", "// doubtful\n\nguide(_, \"red\").\n");
    run("reject", "--from", "facts.txt").succeeded();
    assertThat(rows()).containsExactly("\"Ateles, é\",black", "Pan,tan");
    assertThat(Run.withInput("", folder, "reject", "--from", "-").succeeded())
        .contains("version 4: no rows changed");
    assertThat(Run.withInput("name,colour\nPan,tan\n", folder, "reject", "--from", "-").failed())
        .contains("row", "facts, one a line");
  }

  @Test
  void forgetTakesAPatternAndNamesAnotherFile() throws IOException {
    run("accept", TAN).succeeded();
    run("reject", PINK, "guide(_, \"red\")", "guide(\"Ateles, é\", \"red\")").succeeded();
    assertThat(run("forget", "guide(\"Lemur\", \"red\")").failed())
        .contains("falls under the rejection of guide(_, \"red\")", "curation.dl:3");
    run("forget", "guide(_, \"red\")").succeeded();
    assertThat(curation().lines()).hasSize(3);
    run("forget", "guide(name: \"Pan\")").succeeded();
    assertThat(curation()).startsWith("reject guide(\"Ateles, é\", \"red\")").hasLineCount(1);

    write("older.dl", "\naccept " + TAN + ".");
    run("sync").succeeded();
    for (Run refused :
        List.of(run("forget", TAN), run("forget", "guide(_, _)"), run("accept", PINK))) {
      assertThat(refused.failed()).contains("older.dl:2", "remove it from older.dl");
    }
    assertThat(curation()).hasLineCount(1);
  }

  @Test
  void anAcceptanceIsStaleWhileNoSourceSupportsIt() throws IOException {
    write("trust.dl", "distrust guide from bob. distrust his(_, \"black\") from bob.");
    run("sync").succeeded();
    assertThat(run("accept", PINK, "his(\"Ateles, é\", \"black\")").err())
        .doesNotContain("warning", "error");
    assertThat(run("accept", "guide(\"Pna\", \"tan\")", "hers(\"x\", null)").err())
        .endsWith(
            "warning: no source supports guide(\"Pna\", \"tan\")\nwarning: no source supports hers(\"x\", null)\n");
    run("delete", "his(\"Pan\", _)").succeeded();
    run("insert", "hers(\"Pna\", \"tan\")").succeeded();
    assertThat(run("conflicts").succeeded().lines().filter(line -> line.startsWith("stale")))
        .satisfiesExactly(
            line -> assertThat(line).contains("accepted", PINK),
            line -> assertThat(line).contains("hers(\"x\", null)"));
  }

  @Test
  void aViewWithASpaceInItsNameIsExplainedAndDecidedOn() throws IOException {
    String row = "\"by colour\"(\"tan\", 1)";
    run("accept", TAN).succeeded();
    assertThat(run("why", "\"by colour\"(colour: \"tan\")").succeeded()).startsWith(row + "  view");
    assertThat(run("reject", row).err()).doesNotContain("warning", "error");
    assertThat(run("why-not", row).succeeded()).contains(row + " is rejected by");
    assertThat(run("accept", "\"by colour\"(\"blue\", 2)").err()).contains("no source supports");
    assertThat(run("sync").succeeded()).contains("no rows changed");
    assertThat(run("query", "SELECT * FROM \"by colour\"", "--format", "csv").succeeded())
        .isEqualTo("colour,n\nblue,2\n");
    assertThat(
            run(
                    "query",
                    "SELECT colour, count(*) AS n FROM guide GROUP BY colour",
                    "--format",
                    "csv")
                .succeeded())
        .isEqualTo("colour,n\ntan,1\n");
    run("forget", "\"by colour\"(_, _)").succeeded();
    assertThat(run("show", "by colour", "--format", "csv").succeeded())
        .isEqualTo("colour,n\ntan,1\n");
    run("verify").succeeded();
  }

  private Run run(String... arguments) {
    return Run.in(folder, arguments);
  }

  private List<String> rows() {
    return run("show", "guide", "--format", "csv").succeeded().lines().skip(1).toList();
  }

  private List<String> accepted() throws IOException {
    return curation().lines().map(line -> line.replaceAll("^accept | by .*", "")).toList();
  }

  private String curation() throws IOException {
    return Files.readString(folder.resolve("curation.dl"));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private static String timeless(String text) {
    return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z", "TIME");
  }
}
