package dev.consort.project.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.backup.BackupFile;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import dev.consort.project.scripts.Contents;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Embedded, a large change is written once, for both the latest diff and the history. */
class SharedChangesTest {
  private static final int ROWS = 300;
  private static final String TOTAL = "SELECT count(*) AS n FROM note";
  private static final Settings SETTINGS =
      Settings.DEFAULT.withHistory(new HistoryLimits(Duration.ofDays(1), 200_000));

  @TempDir Path folder;
  private Project project;
  private Map<String, List<String>> before;
  private Map<String, List<String>> after;

  @BeforeEach
  void deleteManyRows() throws IOException {
    Files.writeString(folder.resolve("main.dl"), "source note(n: int, t: text).");
    project = Project.open(folder, SETTINGS);
    project.sync();
    insert(0);
    before = Contents.of(project).rows();
    project.query(TOTAL).close();
    project.delete(
        List.of(Facts.pattern(project.program(), "note(t: \"hushhush\")")), WriteOptions.DEFAULT);
    after = Contents.of(project).rows();
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void bothReadItAfterACrash(@TempDir Path crashed) throws IOException {
    PathUtils.copyDirectory(folder, crashed);
    assertThat(crashed.resolve(".consort/consort.duckdb.wal")).isNotEmptyFile();
    try (Project copy = Project.open(crashed, SETTINGS)) {
      assertDiffIsTheDeletion(copy);
      assertRowsAt(copy, 2, before);
    }
    assertThat(ownTables(crashed)).isEqualTo(2);
  }

  @Test
  void theDiffOutlastsAWriteThatChangesNothingAndTheHistoryOutlastsTheDiff() {
    project.apply(Change.insert("note", -1, "brief"), Change.delete("note", -1, "brief"));
    project.sync();
    assertDiffIsTheDeletion(project);
    try (Answer answer = project.query(TOTAL);
        Snapshot earlier = project.snapshot()) {
      assertThat(answer.rows()).containsExactly(List.of(ROWS / 3L));
      project.apply(Change.insert("note", -1, "later"));
      assertThat(Contents.netted(Contents.lines(earlier::diff)))
          .isEqualTo(Contents.between(before, after));
    }
    assertThat(Contents.of(project).diff().get("note")).containsExactly("+ note(-1, \"later\")");
    assertRowsAt(project, 2, before);
    assertRowsAt(project, 3, after);
  }

  @Test
  void theDiffOutlastsAPieceThatExpiresAtOnce() {
    // The change is within this limit, but not within its slack.
    long limit = project.history().extent().bytes() * 3 / 5 * 102 / 100;
    project =
        project.withSettings(SETTINGS.withHistory(new HistoryLimits(Duration.ofDays(1), limit)));
    insert(ROWS);
    assertThat(Contents.netted(Contents.of(project).diff()))
        .isEqualTo(Contents.between(after, Contents.of(project).rows()));
    project.close();
    assertThat(ownTables(folder)).isZero();
  }

  @Test
  void aBackupTakesTheHistoryAlongAndAPurgeErasesBoth(@TempDir Path restored) throws IOException {
    Path file = restored.resolve("backup.zip");
    project.backups().save(file, Map.of(), WriteOptions.DEFAULT);
    try (Project copy = Project.open(restored, SETTINGS.with("memory", null));
        BackupFile backup = BackupFile.open(file)) {
      copy.backups().restore(backup, WriteOptions.DEFAULT);
      assertRowsAt(copy, 2, before);
    }
    project.history().purge(false, WriteOptions.DEFAULT);
    assertThat(
            Files.readString(
                folder.resolve(".consort/consort.duckdb"), StandardCharsets.ISO_8859_1))
        .contains("stays")
        .doesNotContain("hushhush");
  }

  private void insert(int first) {
    project.apply(
        IntStream.range(first, first + ROWS)
            .mapToObj(n -> Change.insert("note", n, n % 3 == 0 ? "stays on" : "hushhush")),
        WriteOptions.DEFAULT);
  }

  private void assertDiffIsTheDeletion(Project from) {
    assertThat(Contents.netted(Contents.of(from).diff()))
        .isEqualTo(Contents.between(before, after));
  }

  private static void assertRowsAt(Project from, long version, Map<String, List<String>> rows) {
    try (Snapshot snapshot = from.history().at(version)) {
      assertThat(Contents.rowsOf(snapshot)).isEqualTo(rows);
    }
  }

  private static long ownTables(Path of) {
    try (Engine engine = Engines.open(new Engines.Address("", "", of.resolve(".consort"), ""));
        Transaction transaction = engine.read()) {
      return transaction.entries("history/table/#history_piece").size();
    }
  }
}
