package dev.consort.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Step;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a write keeps from the last one, and what it must not. */
class WarmWritesTest {
  private static final String RULES =
      """
      source edge(a: int, b: int).
      source other(a: int).
      relation path(a: int, b: int).
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      relation loop(a: int).
      loop(A) :- path(A, A).
      assert empty loop.
      """;

  private Project project;

  @BeforeEach
  void open(@TempDir Path path) {
    new Folder(path)
        .rules(RULES)
        .write(
            "views.sql",
            IntStream.range(0, 20)
                .mapToObj(
                    n -> "CREATE VIEW v%d AS SELECT a + %d AS a FROM other;\n".formatted(n, n))
                .collect(Collectors.joining()));
    project = Project.open(path, Settings.DEFAULT.with("watched:", null));
    project.sync();
    project.apply(Change.insert("other", 1), edge(0));
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void aLikeWriteRepeatsTheVerySameStepsAndTouchesNoOtherNode() {
    project.apply(IntStream.range(1, 32).mapToObj(n -> edge(1000 * n)), WriteOptions.DEFAULT);
    List<Object> first = stepsOf(edge(100));
    List<Object> second = stepsOf(edge(110));

    assertThat(first).hasSize(3);
    assertThat(second).usingElementComparator((a, b) -> a == b ? 0 : 1).isEqualTo(first);
  }

  @Test
  void aSmallWriteReadsTwoEntriesAndStoresOnlyWhatChanged() {
    WatchedEngine.CALLS.clear();
    Report report = project.apply(edge(1));

    assertThat(arguments("entry", "entries")).containsExactly("state/current", "state/history");
    Map<?, ?> stored = (Map<?, ?>) arguments("store").get(0);
    assertThat(stored.keySet())
        .hasToString(
            "[history/link/3, log/3, nodes/edge, nodes/path, state/current, state/history]");
    Map<?, ?> state = new HashMap<>(stored);
    assertThat(state.remove("history/link/3") + " " + state.remove("state/history"))
        .hasSizeLessThan(200);
    assertThat(state.toString()).hasSizeLessThan(600);
    assertThat(report.touched()).map(RelationReport::name).containsExactly("edge", "path", "loop");
    assertThat(report.relations()).hasSize(24);
  }

  @Test
  void aChangeThatTheHistoryHasNoRoomForIsNotCopiedThere(@TempDir Path small) {
    new Folder(small).rules(RULES);
    var limits = new HistoryLimits(Duration.ofDays(1), 100_000);
    try (Project tight =
        Project.open(small, Settings.DEFAULT.with("watched:", null).withHistory(limits))) {
      tight.sync();

      assertThat(rowsAreCopiedToHistory(tight, 2_000)).isFalse();
      assertThat(arguments("tryShare")).as("the history takes their table over").hasSize(1);
      try (Snapshot first = tight.history().at(1)) {
        assertThat(first.count("other")).isZero();
      }
      assertThat(rowsAreCopiedToHistory(tight, 30_000)).isFalse();
      assertThat(arguments("tryShare")).isEmpty();
      assertThatThrownBy(() -> tight.history().at(2))
          .hasMessageContaining("the oldest is version 3");

      tight.history().tag("kept", WriteOptions.DEFAULT);
      assertThat(rowsAreCopiedToHistory(tight, 30_000)).isTrue();
      try (Snapshot tagged = tight.history().at("kept")) {
        assertThat(tagged.count("other")).isEqualTo(32_000);
      }
    }
  }

  private boolean rowsAreCopiedToHistory(Project into, int count) {
    long first = into.history().extent().latest() * 100_000;
    WatchedEngine.CALLS.clear();
    into.apply(
        IntStream.range(0, count).mapToObj(n -> Change.insert("other", first + n)),
        WriteOptions.DEFAULT);
    return arguments("run").stream()
        .flatMap(steps -> ((List<?>) steps).stream())
        .anyMatch(
            step -> step instanceof Step.Append it && it.target().node().startsWith("#history_"));
  }

  @Test
  void aReportAndASnapshotKeepTheirVersion() {
    Report report = project.apply(edge(1));
    try (Snapshot snapshot = project.snapshot()) {
      project.apply(Change.insert("other", 2));

      assertThat(report.relation("v19").rows()).isEqualTo(1);
      assertThat(snapshot.count("v19")).isEqualTo(1);
      try (Snapshot next = project.snapshot()) {
        assertThat(next.count("v19")).isEqualTo(2);
        assertThat(next.previousMark()).isEqualTo(snapshot.mark()).isNotEqualTo(next.mark());
      }
    }
  }

  @Test
  void aCommitThatFailsLeavesNoTraceInTheNextWrite() {
    WatchedEngine.nextCommit =
        commit -> {
          throw new IllegalStateException("the disk is full");
        };
    assertThatThrownBy(() -> project.apply(edge(1))).hasMessage("the disk is full");

    assertNextWriteGives(3, 2);
  }

  @Test
  void aCommitWhoseAnswerIsLostIsFoundByTheNextWrite() {
    WatchedEngine.nextCommit =
        commit -> {
          commit.run();
          throw new IllegalStateException("the connection was lost");
        };
    assertThatThrownBy(() -> project.apply(edge(1))).hasMessage("the connection was lost");

    assertNextWriteGives(4, 6);
  }

  @Test
  void aWriteThatFailsAnAssertionLeavesNoTraceEither() {
    assertThatThrownBy(() -> project.apply(Change.insert("edge", 1, 0)))
        .hasMessageContaining("assertion failed: `loop`");

    assertNextWriteGives(3, 2);
  }

  private void assertNextWriteGives(long version, long paths) {
    Report report = project.apply(edge(2));
    assertThat(report.version()).isEqualTo(version);
    assertThat(report.relation("path").rows()).isEqualTo(paths);
    assertThat(Folder.rows(project, "path")).hasSize((int) paths);
    assertThat(project.verify((relation, change) -> {})).isTrue();
  }

  private List<Object> stepsOf(Change change) {
    WatchedEngine.CALLS.clear();
    project.apply(change);
    return arguments("run", "tryApply");
  }

  private static List<Object> arguments(String... methods) {
    return WatchedEngine.CALLS.stream()
        .filter(call -> List.of(methods).contains(call.method()))
        .map(WatchedEngine.Call::argument)
        .toList();
  }

  private static Change edge(int from) {
    return Change.insert("edge", from, from + 1);
  }
}
