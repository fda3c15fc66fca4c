package dev.consort.testing;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Programs that some tests need, and a machine may lack. */
public final class Programs {
  private Programs() {}

  /** The first of these on the {@code PATH}. See {@link #missing} for when there is none. */
  public static Path require(String advice, String... names) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.of(path.split(File.pathSeparator, 0))
        .flatMap(folder -> Stream.of(names).map(Path.of(folder)::resolve))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> missing(names[0] + " is not on the PATH: " + advice));
  }

  /** What a command prints, such as one that loads a library. If it fails, see {@link #missing}. */
  public static String requireSuccess(String advice, String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() == 0) {
        return printed.strip();
      }
    } catch (IOException notInstalled) {
      // That is as good as failing.
    }
    throw missing("`" + String.join(" ", command) + "` failed: " + advice);
  }

  /** Skips the calling test, visibly, or fails it if {@code CI} is true. */
  static RuntimeException missing(String message) {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      return new IllegalStateException(message);
    }
    System.err.println("skipped: " + message);
    return new TestAbortedException(message);
  }
}
