package dev.consort.project.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.program.ProgramFile;
import dev.consort.rules.Rules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each program of the language reference, and expects the rows or the error shown below it.
 */
class RulesReferenceTest {
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "```prolog\n(.*?)```\\s*(?:gives\\s*)?(?:```text\n(.*?)```)?", Pattern.DOTALL);

  @TestFactory
  Stream<DynamicTest> examples(@TempDir Path scratch) throws IOException {
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(Path.of("../docs/rules.md"))).results().toList();
    assertThat(examples).isNotEmpty();
    return examples.stream()
        .map(
            example ->
                DynamicTest.dynamicTest(
                    example.group(1).lines().findFirst().orElseThrow(),
                    () -> run(example.group(1), example.group(2), scratch)));
  }

  private static void run(String program, String shown, Path scratch) throws IOException {
    if (shown == null) {
      Rules rules = Rules.parse(List.of(new ProgramFile("rules.dl", program)), "local", Map.of());
      assertThat(rules.compile(List.of(), List.of(), List.of()).program().relations()).isNotEmpty();
      return;
    }
    String expectation =
        shown.startsWith("rules.dl:")
            ? "fails"
            : shown
                .lines()
                .map(row -> row.substring(0, row.indexOf('(')))
                .distinct()
                .collect(Collectors.joining(" ", "rows ", ""));
    String script = "> write rules.dl\n" + program + "> sync\n> " + expectation + "\n" + shown;
    ScriptRunner.run(
        "rules.md", Script.parse(script), Files.createTempDirectory(scratch, "doc"), "");
  }
}
