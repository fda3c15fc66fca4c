package dev.consort.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;

class UnrehearsedClassesTest {
  /** One lambda of each kind. */
  static final class Lambdas {
    public static void main(String[] arguments) {
      Stream.of("a")
          .map(String::trim)
          .map(StringBuilder::new)
          .map(CharSequence::length)
          .forEach(length -> System.exit(length - 1 + arguments.length));
    }
  }

  @Test
  void lambdasAreListedAsTheJvmListsThem(@TempDir Path folder) throws Exception {
    Path dumped = folder.resolve("classes.txt");
    Process run =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:DumpLoadedClassList=" + dumped,
                "-cp",
                Path.of(Lambdas.class.getProtectionDomain().getCodeSource().getLocation().toURI())
                    .toString(),
                Lambdas.class.getName())
            .start();
    assertThat(run.waitFor()).isZero();

    List<String> listed = new ArrayList<>();
    UnrehearsedClasses.list(new ClassReader(Lambdas.class.getName()), listed);

    assertThat(Files.readAllLines(dumped))
        .filteredOn(line -> line.startsWith("@lambda-proxy " + listed.get(0) + " "))
        .hasSize(4)
        .containsExactlyInAnyOrderElementsOf(listed.subList(1, listed.size()));
  }
}
