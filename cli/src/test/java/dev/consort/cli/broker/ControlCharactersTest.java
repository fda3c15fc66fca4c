package dev.consort.cli.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever {@code broker} and {@code join} meet a control character, a terminal does not. */
class ControlCharactersTest {
  /** What XML and XQuery allow, and then what other formats and file names do. */
  private static final String IN_XML = "\u009b2J\u202eMARK";

  private static final String ANYWHERE = "\u001b[2J\u0007MARK";
  private static final String IN_JSON = "\\u001b[2J\\r" + IN_XML;

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    write("m/" + ANYWHERE + ".xml", "<a><!--" + IN_XML + "--><b>" + IN_XML + "</b></a>");
    write("bad/" + ANYWHERE + ".xml", "<a>" + ANYWHERE + "</a>");
    write("s/" + ANYWHERE + ".xq", "/a[b = '" + IN_XML + "']");
    write("s/fails.xq", "/a/b + 1");
    write("s/invalid.xq", "/a " + ANYWHERE);
    write("s/saxon.xq", "error((), string(/a))");
    write("s.jsonl", "{\"id\":\"" + IN_JSON + "\",\"query\":\"/a\"}\n" + ANYWHERE + "\n");
    write("bad.dtd", ANYWHERE);
    write("l.csv", "k," + ANYWHERE + "\n" + ANYWHERE + "," + IN_XML + "\n1," + ANYWHERE + "\n");
    write("r.jsonl", "{\"k\":1,\"" + IN_JSON + "\":[\"" + IN_JSON + "\"]}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "broker match --subscriptions s m bad --format json",
        "broker match --subscriptions s m --format csv",
        "broker match --subscriptions s.jsonl m --format tsv",
        "broker match --subscriptions s.jsonl m --split //b --format table",
        "broker match --subscriptions s.jsonl m --dtd bad.dtd",
        "broker explain --subscriptions s",
        "join l.csv r.jsonl --on k --format json",
        "join l.csv r.jsonl --on k --format csv",
        "join l.csv r.jsonl --on k --format tsv",
        "join l.csv r.jsonl --on k --format table",
        "join l.csv r.jsonl --on k --within 1",
        "join l.csv r.jsonl --on missing"
      })
  void areSpelledOut(String command) {
    for (String kind : List.of("xterm", "dumb")) {
      var screen = new ByteArrayOutputStream();
      Main.run(
          new Terminal(
              InputStream.nullInputStream(),
              screen,
              screen,
              folder,
              Map.of("TERM", kind, "NO_COLOR", "1"),
              new Terminal.Streams(true, false)),
          command.split(" "));
      assertThat(screen.toString(UTF_8))
          .contains("MARK")
          .doesNotContain("\u001b", "\u0007", "\r", "\u009b", "\u202e", "internal error");
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
