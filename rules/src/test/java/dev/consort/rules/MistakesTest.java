package dev.consort.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each file under {@code mistakes} is a program with its problems drawn in: a line that begins with
 * {@code //} underlines a span of the last line of code and gives the message, or adds a note or
 * help. Problems that are not drawn fail the test too.
 */
class MistakesTest {
  private static final Path CASES = Path.of("src/test/resources/mistakes");

  @TestFactory
  Stream<DynamicTest> everyProblemIsAsDrawn() throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return files.sorted().toList().stream()
          .map(file -> dynamicTest(file.getFileName().toString(), () -> check(file)));
    }
  }

  private static void check(Path file) throws IOException {
    String drawn = Files.readString(file);
    List<String> code = drawn.lines().filter(line -> !line.startsWith("//")).toList();
    for (String lineBreak : List.of("\n", "\r\n", "\r")) {
      String actual = draw(code, Programs.problems("\uFEFF" + String.join(lineBreak, code)));
      assertThat(actual).contains("^").isEqualTo(drawn);
    }
  }

  private static String draw(List<String> code, List<Problem> problems) {
    List<String> lines = new ArrayList<>();
    for (int number = 1; number <= code.size(); number++) {
      lines.add(code.get(number - 1));
      for (Problem problem : problems) {
        Place place = problem.place();
        if (Math.max(1, place.line()) == number) {
          String underline = " ".repeat(place.column() - 3) + "^".repeat(place.length());
          lines.add("//" + underline + " " + problem.category() + " " + problem.message());
          for (Problem.Note note : problem.notes()) {
            lines.add("//    note: line " + note.place().line() + ": " + note.message());
          }
          if (!problem.help().isEmpty()) {
            lines.add("//    help: " + problem.help());
          }
        }
      }
    }
    return lines.stream().collect(Collectors.joining("\n", "", "\n"));
  }
}
