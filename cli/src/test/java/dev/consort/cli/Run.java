package dev.consort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a command did. It runs in this process, unless it is a shell script. */
public record Run(int exit, String out, String err) {
  public static Run in(Path folder, String... arguments) {
    return withInput("", folder, arguments);
  }

  public static Run withInput(String input, Path folder, String... arguments) {
    return withInput(new ByteArrayInputStream(input.getBytes(UTF_8)), folder, arguments);
  }

  public static Run withInput(InputStream in, Path folder, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int exit =
        Main.run(new Terminal(in, out, err, folder, Map.of(), Terminal.Streams.NEITHER), arguments);
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a command that must succeed, and gives the file that its output has gone to. */
  public static Path saving(Path file, Path folder, String... arguments) throws IOException {
    try (var out = Files.newOutputStream(file)) {
      var terminal =
          new Terminal(
              InputStream.nullInputStream(),
              out,
              System.err,
              folder,
              Map.of(),
              Terminal.Streams.NEITHER);
      assertThat(Main.run(terminal, arguments)).isZero();
    }
    return file;
  }

  /** Runs a script with {@code sh}, as a process of its own. */
  public static Run shell(String script, String input, Path folder, Map<String, String> environment)
      throws IOException, InterruptedException {
    Path streams = Files.createTempDirectory("consort-test");
    List<Path> files = Stream.of("script", "in", "out", "err").map(streams::resolve).toList();
    var shell =
        new ProcessBuilder("sh", Files.writeString(files.get(0), script).toString())
            .directory(folder.toFile())
            .redirectInput(Files.writeString(files.get(1), input).toFile())
            .redirectOutput(files.get(2).toFile())
            .redirectError(files.get(3).toFile());
    shell.environment().keySet().removeIf(name -> name.startsWith("CONSORT_"));
    shell.environment().putAll(environment);
    var run =
        new Run(
            shell.start().waitFor(),
            Files.readString(files.get(2)),
            Files.readString(files.get(3)));
    for (Path file : files) {
      Files.delete(file);
    }
    Files.delete(streams);
    return run;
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
