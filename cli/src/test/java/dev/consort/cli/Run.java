package dev.consort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Map;

/** What a command did when it ran in this process. */
public record Run(int exit, String out, String err) {
  public static Run in(Path folder, String... arguments) {
    return withInput("", folder, arguments);
  }

  public static Run withInput(String input, Path folder, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var in = new ByteArrayInputStream(input.getBytes(UTF_8));
    int exit =
        Main.run(new Terminal(in, out, err, folder, Map.of(), Terminal.Streams.NEITHER), arguments);
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The output of a command that must have succeeded. */
  public String succeeded() {
    assertThat(exit).as(err).isZero();
    return out;
  }

  /** The errors of a command that must have refused its input. */
  public String failed() {
    assertThat(exit).as(out + err).isEqualTo(Main.FAILURE);
    assertThat(err).doesNotContain("internal error");
    return err;
  }
}
