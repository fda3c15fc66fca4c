package dev.consort.project.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A project in memory whose amounts always add up to nothing, under texts that never repeat. */
final class Ledger implements AutoCloseable {
  static final Settings IN_MEMORY = Settings.DEFAULT.with("memory", null);

  private static final HistoryLimits SHORT_HISTORY = new HistoryLimits(Duration.ofDays(1), 1 << 20);
  static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  final Path folder;
  Project project;

  Ledger(Path folder) throws IOException {
    this.folder = folder;
    Files.writeString(
        folder.resolve("main.dl"),
        """
        source entry(id: int, account: int, amount: int, note: text).
        relation used(account: int).
        used(A) :- entry(_, A, _, _).
        relation banned(id: int).
        banned(I) :- entry(I, _, _, "banned").
        assert empty banned.
        """);
    Files.writeString(
        folder.resolve("views.sql"),
        "CREATE VIEW balance AS SELECT account, sum(amount) AS total FROM entry GROUP BY account;");
    project = Project.open(folder, IN_MEMORY.withHistory(SHORT_HISTORY));
    project.sync();
  }

  /** The two entries of a transfer, to insert with weight 1 or to delete with -1. */
  static Stream<Change> transfer(long id, long weight, int noteLength) {
    String note = String.valueOf(id).concat("é".repeat(noteLength));
    return Stream.of(1L, -1L)
        .map(
            sign ->
                new Change(
                    "entry",
                    weight,
                    List.of(id, Math.floorMod(id * sign, 7L), sign * id, note),
                    Place.NOWHERE));
  }

  /** One version, in which some transfers come and others go. */
  Report write(LongStream coming, LongStream going, int noteLength) {
    return project.apply(
        Stream.concat(
            coming.boxed().flatMap(id -> transfer(id, 1, noteLength)),
            going.boxed().flatMap(id -> transfer(id, -1, noteLength))),
        INCREMENTAL);
  }

  void add(long id) {
    write(LongStream.of(id), LongStream.empty(), 0);
  }

  /** A write that does all its work, and then fails an assertion. */
  void fail(LongStream coming, LongStream going, int noteLength) {
    Stream<Change> changes =
        Stream.of(
                coming.boxed().flatMap(id -> transfer(id, 1, noteLength)),
                going.boxed().flatMap(id -> transfer(id, -1, noteLength)),
                Stream.of(Change.insert("entry", 0L, 99L, 0L, "banned")))
            .flatMap(some -> some);
    assertThatThrownBy(() -> project.apply(changes, INCREMENTAL)).hasMessageContaining("banned");
  }

  List<Long> ids() {
    try (Snapshot snapshot = project.snapshot()) {
      return ids(snapshot);
    }
  }

  static List<Long> ids(Snapshot snapshot) {
    return snapshot.rows("entry").stream().map(row -> (Long) row.get(0)).distinct().toList();
  }

  void verify() {
    assertThat(project.verify((relation, change) -> {})).as("verify").isTrue();
  }

  Path file(String ending) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(".consort/memory"))) {
      return files.filter(file -> file.toString().endsWith(ending)).findAny().orElseThrow();
    }
  }

  void reopen() {
    project.close();
    project = Project.open(folder, IN_MEMORY.withHistory(SHORT_HISTORY));
  }

  @Override
  public void close() {
    project.close();
  }
}
