package dev.consort.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A script stands in for Maven, so that nothing is downloaded. */
@DisabledOnOs(OS.WINDOWS)
class SparkHomeTest {
  @TempDir Path root;

  private final List<String> said = new ArrayList<>();

  @Test
  void itFetchesOnceWithTheListThatItCarries() throws IOException {
    maven("echo \"$@\" > arguments");
    Path folder = home().folder();
    assertThat(folder.getParent()).isEqualTo(root.resolve("cache/consort"));
    assertThat(folder.resolve("arguments")).content().contains("-Pfetch");
    assertThat(folder.resolve("pom.xml"))
        .hasSameTextualContentAs(Path.of("../engine-spark/libraries/pom.xml"));

    Files.delete(root.resolve("mvn"));
    assertThat(home().folder()).isEqualTo(folder);
    assertThat(said).singleElement().asString().startsWith("Fetching Spark");
  }

  @Test
  void withoutMavenItSaysWhatToDo() {
    assertThatThrownBy(this::home)
        .hasMessageStartingWith("cannot fetch Spark: there is no `mvn` on the PATH")
        .hasMessageContaining("install Maven, or copy spark-");
  }

  @Test
  void aFailedFetchGivesItsReasonAndLeavesNothing() throws IOException {
    maven("echo half > jar; echo '[ERROR] Could not resolve spark-sql'; exit 1");
    assertThatThrownBy(this::home)
        .hasMessageContainingAll("Maven failed", "Could not resolve spark-sql", "settings.xml");
    assertThat(root.resolve("cache/consort")).isEmptyDirectory();
  }

  @Test
  void aCheckoutBuildsTheEngineOnce() throws IOException {
    maven("case $* in *-Pspark*) echo > engine-spark/target/launcher/classes/Engine.class ;; esac");
    Path home = Files.createDirectory(root.resolve("build"));
    Files.writeString(home.resolve("checkout"), root.toString());

    for (int use = 0; use < 2; use++) {
      assertThat(SparkHome.classPath(home, environment(), said::add).get(0).resolve("Engine.class"))
          .exists();
    }
    assertThat(said).map(line -> line.split(" ", -1)[0]).containsExactly("Fetching", "Building");
  }

  @Test
  void anArchiveWithoutTheEngineSaysSoAndFetchesNothing() {
    assertThatThrownBy(() -> SparkHome.classPath(root, environment(), said::add))
        .hasMessageContainingAll("built without the Spark engine", "-Pspark");
    assertThat(said).isEmpty();
  }

  private void maven(String script) throws IOException {
    Path file = Files.writeString(root.resolve("mvn"), "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private SparkHome home() {
    return SparkHome.of(environment(), said::add);
  }

  private Map<String, String> environment() {
    return Map.of("PATH", root.toString(), "XDG_CACHE_HOME", root.resolve("cache").toString());
  }
}
