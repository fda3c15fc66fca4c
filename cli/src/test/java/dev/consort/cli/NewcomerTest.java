package dev.consort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first hour's mistakes get the command that was meant. */
class NewcomerTest {
  @TempDir Path folder;

  @Test
  void habitsFromOtherTools() {
    assertThat(Run.in(folder, "sync", "--dry-run").err()).contains("`consort plan`");
    assertThat(Run.in(folder, "build").err()).contains("`consort sync`");
    assertThat(Run.in(folder, "query", "select", "1").err())
        .contains("unexpected argument `1`", "put quotes");
  }

  @Test
  void aFolderBelowTheProject() throws IOException {
    Files.createDirectory(folder.resolve(".consort"));
    Path data = Files.createDirectories(folder.resolve("data/old"));
    assertThat(Run.in(data, "show", "route").failed()).doesNotContain("-C");
    Files.createFile(folder.resolve("main.dl"));
    assertThat(Run.in(data, "show", "route").failed()).contains("`-C ../..`");
    assertThat(Run.in(folder, "show", "route").failed()).doesNotContain("-C");
  }

  @Test
  void aFolderAboveSeveralProjects() throws IOException {
    for (String name : new String[] {"a", "b"}) {
      Files.writeString(
          Files.createDirectory(folder.resolve(name)).resolve("main.dl"),
          "source " + name + "(x: int) from \"x.csv\".");
    }
    assertThat(Run.in(folder, "check").failed()).contains("`-C DIR` names a project");
  }

  @Test
  void aSyncSaysWhichPeersWereNeverPulled(@TempDir Path project) throws IOException {
    Files.writeString(
        project.resolve("main.dl"), "peer bob. relation mine(x: int). mine(X) :- bob.his(X).");
    Run sync = Run.in(project, "sync");
    assertThat(sync.exit()).isZero();
    assertThat(sync.err()).contains("nothing has been pulled from bob; `consort pull`");
  }
}
