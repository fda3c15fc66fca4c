package dev.consort.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.output.ValueSpelling;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** No value, header or file name reaches a screen with its control characters intact. */
@DisabledOnOs(OS.WINDOWS)
class ControlCharactersTest {
  private static final String NAME = "\033[2J\007\b\177";
  private static final String TEXT = NAME + "\u009b\u202e";

  @TempDir Path folder;
  private final SoftAssertions softly = new SoftAssertions();

  @AfterEach
  void reportAll() {
    softly.assertAll();
  }

  @Test
  void commandsOfAProject() throws IOException {
    String value = ValueSpelling.json(TEXT);
    write("consort.toml", "name = 'p'\nexchange = 'exchange'");
    write(NAME + ".csv", "a,n\n" + TEXT + ",1\n" + TEXT + ",2\n");
    write(
        NAME + ".dl",
        """
        source s(a: text, n: int) from "*.csv".
        source kept(a: text).
        relation r(a: text, n: int). relation u(a: text, b: text). relation none(a: text).
        r(A, N) :- s(A, N), A != "%s!".
        [m] exists B: u(A, B) :- s(A, _).
        none(A) :- kept(A).
        key r(a). assert empty none. share s. share r.
        """
            .formatted(TEXT));
    shows(0, "plan", "--rows", "--sql");
    shows(0, "plan", "--json");
    run(0, "sync");
    for (String format : new String[] {"table", "csv", "json"}) {
      shows(0, "show", "u", "--format", format);
      shows(0, "diff", "--format", format);
      shows(0, "conflicts", "--format", format);
    }
    for (String way : new String[] {"--all", "--json", "--format=dot", "--as=polynomial"}) {
      shows(0, "why", "u(_, _)", way);
    }
    shows(0, "why", "u(_, _)", "--as=why", "--json");
    shows(0, "why-not", "r(" + value + ", 1)");
    shows(0, "why-not", "r(" + value + ", 3)", "--json");
    shows(0, "publish", "--dry-run");
    shows(0, "export", NAME);
    shows(0, "init", "." + NAME);
    shows(0, "query", "SELECT a AS \"" + TEXT + "\" FROM s", "--format", "tsv");
    shows(1, "query", "SELECT CAST(a AS int) FROM s");
    shows(1, "query", "SELECT CAST(a AS int) FROM s", "--debug");
    shows(1, "insert", "kept(" + value + ")");
    shows(1, "delete", "kept(" + value + ")");
    shows(1, "show", TEXT);
    shows(2, "show", "s", "--format", TEXT);
    write(NAME + ".csv", "a,n\n1," + TEXT + "\n");
    shows(1, "sync", "--debug");
    write(NAME + ".csv", TEXT + ",b\n");
    shows(1, "check");
  }

  @Test
  void join() throws IOException {
    write("a.csv", "k," + TEXT + "\n1," + TEXT + "\n");
    write("a.jsonl", "{\"k\":1,\"v\":[\"\u009b\177\"]}\n");
    for (String format : new String[] {"table", "csv", "json"}) {
      shows(0, "join", "a.csv", "a.jsonl", "--on", "k=k", "--format", format);
    }
    shows(1, "join", "a.csv", "a.csv", "--on", "x=x");
  }

  private void shows(int exit, String... arguments) {
    softly
        .assertThat(run(exit, arguments))
        .as(String.join(" ", arguments))
        .containsIgnoringCase("\\u001b");
  }

  private String run(int exit, String... arguments) {
    var screen = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(),
            screen,
            screen,
            folder,
            Map.of("NO_COLOR", "1"),
            new Terminal.Streams(true, false));
    int actual = Main.run(terminal, arguments);
    String text = screen.toString(UTF_8);
    softly.assertThat(actual).as(text).isEqualTo(exit);
    softly
        .assertThat(text)
        .as(String.join(" ", arguments))
        .doesNotContainPattern("[\\p{Cc}\u202e&&[^\n\t]]");
    return text;
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }
}
