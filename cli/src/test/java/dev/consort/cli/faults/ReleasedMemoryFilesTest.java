package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of the engine in memory, as each of their formats was first written. */
class ReleasedMemoryFilesTest {
  @TempDir Path project;

  @ParameterizedTest
  @ValueSource(strings = "1")
  void theyOpenWholeAndTakeChanges(String format) throws IOException {
    Path released = Checkout.ROOT.resolve("cli/src/test/resources/released/memory");
    Path database = Files.createDirectories(project.resolve(".consort/memory"));
    Files.copy(released.resolve("main.dl"), project.resolve("main.dl"));
    try (Stream<Path> files = Files.list(released.resolve(format))) {
      for (Path file : files.toList()) {
        Files.copy(file, database.resolve(file.getFileName()));
      }
    }

    run("sync");
    assertThat(run("show", "kept", "--format", "csv").lines())
        .hasSize(5001)
        .startsWith(
            "n,name,x,amount,day,seen,ok",
            "-9223372036854775808,name 1,-1.5,123456789012345678901234.56,,,false",
            "1,name 1,1.5,1.25,2026-01-31,2026-01-31T12:00:00,true",
            "3,name 3,3.5,3.25,2026-01-31,2026-01-31T12:00:00,true");
    run("delete", "kept(n: 1)", "kept(name: \"name 3\")", "--strategy", "incremental");
    assertThat(run("show", "named", "--format", "csv").lines())
        .hasSize(4999)
        .contains("name 1")
        .doesNotContain("name 2", "name 3");
    run("verify");
  }

  private String run(String... arguments) {
    return Run.in(
            project,
            Stream.concat(Stream.of("--db", "memory"), Stream.of(arguments)).toArray(String[]::new))
        .succeeded();
  }
}
