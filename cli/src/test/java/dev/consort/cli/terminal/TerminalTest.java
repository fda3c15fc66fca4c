package dev.consort.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class TerminalTest {
  private static final Problem UNKNOWN = Problem.of(Problem.Category.NAME, "unknown `edg`");

  @TempDir Path folder;
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @Test
  void underlinesTheSpanInItsLine() throws IOException {
    Files.writeString(folder.resolve("a.dl"), "first\r\n\té(T) :- edg(T).\r\n");
    new ErrorReport(terminal(false, Map.of()), folder)
        .print(
            UNKNOWN
                .at(new Place("a.dl", 2, 10, 3))
                .withNote("see here", new Place("gone.dl", 1, 1, 1))
                .withHelp("did you mean `edge`?"));
    assertThat(printed())
        .isEqualTo(
            """
            error: unknown `edg`
             --> a.dl:2:10
              |
            2 |     é(T) :- edg(T).
              |             ^^^
            note: see here
             --> gone.dl:1:1
            help: did you mean `edge`?
            """);
  }

  @Test
  void anExcerptIsShortAndSafe() {
    Excerpt excerpt = Excerpt.of("x".repeat(5000) + "\033[2J!" + "y".repeat(5000), 5005, 1);
    assertThat(excerpt.line()).hasSizeLessThan(200).doesNotContain("\033");
    assertThat(excerpt.line().indexOf('!')).isEqualTo(excerpt.underline().indexOf('^'));
    assertThat(Excerpt.of("db = \"postgresql://me:s@cret@host:1/db?password=abc&x\"", 1, 2).line())
        .isEqualTo("db = \"postgresql://me:******@host:1/db?password=***&x\"");
    assertThat(Excerpt.of("\"https://abc@host/a\" \"http://host/b?sig=abc\"", 1, 2).line())
        .isEqualTo("\"https://***@host/a\" \"http://host/b?*******\"");
    assertThat(Excerpt.of("spark://local?warehouse=w&catalog.token=abc&held_rows=0", 1, 2).line())
        .isEqualTo("spark://local?warehouse=w&catalog.token=***&held_rows=0");
  }

  @Test
  void coloursOnlyAScreenThatAllowsIt() {
    new ErrorReport(terminal(true, Map.of("NO_COLOR", "1")), folder).print(UNKNOWN);
    assertThat(printed()).doesNotContain("\033");
    new ErrorReport(terminal(true, Map.of()), folder).print(UNKNOWN);
    assertThat(printed()).contains("\033[1;31merror:");
  }

  @Test
  void showsAStackTraceOnlyOnRequest() {
    var report = new ErrorReport(terminal(false, Map.of()), folder);
    report.print(new IllegalStateException("odd"), false);
    assertThat(printed()).contains("odd", "--debug").doesNotContain("\tat ");
    report.print(new IllegalStateException("odd"), true);
    assertThat(printed()).contains("\tat ");
  }

  @Test
  @Timeout(60)
  void progressIsRedrawnOnlyOnAScreen() throws InterruptedException {
    assertThat(progress(false)).matches("\\[[0-9.]+ s] loading\n(?s).*").doesNotContain("\r");
    assertThat(progress(true)).contains("loading").endsWith("\r\033[K").doesNotContain("\n");
  }

  private String progress(boolean screen) throws InterruptedException {
    err.reset();
    var progress = new Progress(terminal(screen, Map.of()), "loading", Duration.ofMillis(10));
    while (err.size() == 0) {
      Thread.sleep(5);
    }
    progress.close();
    return printed();
  }

  private String printed() {
    return err.toString(UTF_8);
  }

  private Terminal terminal(boolean screen, Map<String, String> environment) {
    return new Terminal(
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        err,
        folder,
        environment,
        new Terminal.Streams(screen, screen));
  }
}
