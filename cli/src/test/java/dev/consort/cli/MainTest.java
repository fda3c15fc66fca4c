package dev.consort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @TempDir Path folder;

  @Test
  void everyCommandHasHelp() {
    assertThat(Run.in(folder, "--help").succeeded()).contains(Subcommands.NAMES);
    for (String name : Subcommands.NAMES) {
      assertThat(Run.in(folder, name, "--help").succeeded()).contains("consort " + name);
    }
  }

  @Test
  void badUsageExitsWithTwo() {
    assertThat(Run.in(folder).exit()).isEqualTo(2);
    assertThat(Run.in(folder, "completoin"))
        .isEqualTo(
            new Run(
                2, "", "error: unknown command `completoin`\nhelp: did you mean `completion`?\n"));
    assertThat(Run.in(folder, "completion", "--debgu"))
        .isEqualTo(
            new Run(2, "", "error: unknown option: '--debgu'\nhelp: did you mean `--debug`?\n"));
  }

  @Test
  void loadsOnlyTheCommandThatIsNamed() {
    assertThat(Subcommands.neededFor(new String[] {"-C", "help", "--debug", "completion"}))
        .containsExactly("completion");
  }

  @Test
  void aClosedPipeEndsQuietlyButAFullDiskDoesNot() {
    assertThat(writingFails("Broken pipe")).isEqualTo(new Run(0, "", ""));
    assertThat(writingFails("No space left on device"))
        .isEqualTo(new Run(1, "", "error: cannot write the output: No space left on device\n"));
  }

  private Run writingFails(String reason) {
    var out =
        new OutputStream() {
          @Override
          public void write(int oneByte) throws IOException {
            throw new IOException(reason);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            throw new IOException(reason);
          }
        };
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(), out, err, folder, Map.of(), Terminal.Streams.NEITHER);
    return new Run(Main.run(terminal, "completion"), "", err.toString(UTF_8));
  }
}
