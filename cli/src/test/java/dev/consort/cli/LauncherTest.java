package dev.consort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./consort} in a checkout whose Maven hands over the classes under test. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo building
      echo run >> maven.log
      [ ! -e broken ] || exit 1
      mkdir -p cli/target/launcher/classes
      printf %s "$COMPILED" > cli/target/launcher/classpath.txt
      """;

  @TempDir Path folder;

  @Test
  void buildsOnceAndAgainOnlyAfterAnEdit() throws IOException, InterruptedException {
    Path checkout = folder.resolve("a checkout");
    Checkout.copy("cli/src/dist", checkout);
    for (String file : List.of("consort", "pom.xml", "cli/pom.xml")) {
      Files.copy(Checkout.ROOT.resolve(file), checkout.resolve(file));
    }
    Path source = Files.createDirectories(checkout.resolve("cli/src/main"));
    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("consort"), Path.of("../a checkout/consort"));
    assertThat(Files.writeString(bin.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();

    // Preparing runs a query of its own, which must not go to the user's database.
    String twice = "export CONSORT_DB=nowhere:; consort --version & consort --version; wait";
    assertThat(shell(twice).succeeded()).matches("(consort \\d\\S+\n){2}");
    assertThat(
            shell(
                    """
                    consort init 'my project' >/dev/null && cd 'my project'
                    sed -i.old 's/ from "hops.csv"//' main.dl && consort sync >/dev/null
                    consort insert 'hop("é", "b")' >/dev/null
                    CONSORT_JAVA_OPTS='-Xshare:on -XX:+UseParallelGC' consort show route --json
                    """)
                .succeeded())
        .isEqualTo("{\"origin\":\"é\",\"target\":\"b\"}\n");
    assertThat(checkout.resolve("maven.log")).hasContent("run");
    assertThat(checkout.resolve("target/launcher")).isDirectoryRecursivelyContaining("glob:**.jsa");

    try (Project writer = Project.open(folder.resolve("my project"), Settings.DEFAULT)) {
      writer.sync();
      assertThat(shell("consort -C 'my project' sync").failed()).contains("another");
    }

    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    Files.createFile(checkout.resolve("broken"));
    assertThat(shell("consort --version").failed()).contains("building", "the build failed");
  }

  private Run shell(String script) throws IOException, InterruptedException {
    return Run.shell(
        script,
        "",
        folder,
        Map.of(
            "PATH",
            folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
            "JAVA_HOME",
            System.getProperty("java.home"),
            "COMPILED",
            System.getProperty("java.class.path"),
            "LC_ALL",
            "C"));
  }
}
