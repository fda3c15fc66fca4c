package dev.consort.cli.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that change at the worst moment, or in the least visible way. */
class ChangingFilesTest {
  @TempDir Path project;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          refresh                 | read.jsonl  | {"n":1}
          insert kept more.jsonl  | more.jsonl  | {"n":1}
          apply lines.jsonl       | lines.jsonl | {"relation":"kept","weight":1,"row":{"n":1}}
          """)
  void aFileThatIsStillBeingWrittenIsRefused(String command, String name, String line)
      throws IOException {
    Files.writeString(
        project.resolve("main.dl"),
        "source read(n: int) from \"read.jsonl\". source kept(n: int).");
    Files.writeString(project.resolve("read.jsonl"), "{\"n\":0}\n");
    Run.in(project, "sync").succeeded();
    Path file = Files.writeString(project.resolve(name), (line + "\n").repeat(50_000));

    var run = CompletableFuture.supplyAsync(() -> Run.in(project, command.split(" ", -1)));
    while (!run.isDone()) {
      Files.writeString(file, line + "\n", APPEND);
      LockSupport.parkNanos(200_000);
    }

    assertThat(run.join().failed()).contains("the file changed while it was being read", name);
    assertThat(Run.in(project, "log", "--format", "json").succeeded()).hasLineCount(1);
  }

  @Test
  void aChangeThatKeepsTheSizeAndTheTimeIsFound() throws Exception {
    Files.writeString(project.resolve("main.dl"), "source s(n: int) from \"s.csv\".");
    Path file = project.resolve("s.csv");
    try (Project open = Project.open(project, Settings.DEFAULT)) {
      for (long n = 0; n < 10; n++) {
        Files.writeString(file, "n\n" + n + "\n");
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000_000_000L));
        // Every other version is old enough for its stamp to be trusted.
        Thread.sleep(n % 2 * 110);
        open.sync();
        try (Snapshot snapshot = open.snapshot()) {
          assertThat(snapshot.rows("s")).containsExactly(List.of(n));
        }
      }
    }
  }
}
