package dev.consort.testing;

import java.io.File;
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

  /** Skips the calling test, visibly, or fails it if {@code CI} is true. */
  static RuntimeException missing(String message) {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      return new IllegalStateException(message);
    }
    System.err.println("skipped: " + message);
    return new TestAbortedException(message);
  }
}
