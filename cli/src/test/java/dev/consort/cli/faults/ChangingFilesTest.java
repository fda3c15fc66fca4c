package dev.consort.cli.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.cli.Run;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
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
  private static final String CHANGED = "the file changed while it was being read";

  @TempDir Path project;

  @Test
  void aSourceThatGrowsAsItsReadingBeginsIsRefused() throws IOException {
    Files.writeString(project.resolve("main.dl"), "source read(n: int) from \"read.jsonl\".");
    Path file = Files.writeString(project.resolve("read.jsonl"), "{\"n\":0}\n");
    WriteOptions growing =
        WriteOptions.DEFAULT.reportingTo(
            activity -> {
              if (activity.equals("reading read.jsonl")) {
                append(file, "{\"n\":2}");
              }
            });

    try (Project open = Project.open(project, Settings.DEFAULT)) {
      open.sync();
      append(file, "{\"n\":1}");
      assertThatThrownBy(() -> open.refresh(growing))
          .hasMessageContainingAll(CHANGED, "read.jsonl");
      assertThat(open.version()).isEqualTo(1);
    }
  }

  /** A command that happens to finish between two appends is right to succeed, and is run again. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          insert kept more.jsonl  | more.jsonl  | {"n":1}
          apply lines.jsonl       | lines.jsonl | {"relation":"kept","weight":1,"row":{"n":1}}
          """)
  void aFileThatIsStillBeingWrittenIsRefused(String command, String name, String line)
      throws IOException {
    Files.writeString(project.resolve("main.dl"), "source kept(n: int).");
    Path file = Files.writeString(project.resolve(name), (line + "\n").repeat(50_000));
    Run run = Run.in(project, "sync");

    int versions = 0;
    for (; run.exit() == 0 && versions < 20; versions++) {
      var running = CompletableFuture.supplyAsync(() -> Run.in(project, command.split(" ", -1)));
      while (!running.isDone()) {
        append(file, line);
        LockSupport.parkNanos(200_000);
      }
      run = running.join();
    }

    assertThat(run.failed()).contains(CHANGED, name);
    assertThat(Run.in(project, "log", "--format", "json").succeeded()).hasLineCount(versions);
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

  private static void append(Path file, String line) {
    try {
      Files.writeString(file, line + "\n", APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
