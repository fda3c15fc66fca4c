package dev.consort.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.formats.Input;
import dev.consort.project.folder.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A submission is written as signed numbers: {@code "+1 -2"} inserts n(1) and deletes n(2). */
class GroupCommitTest {
  private static final int VALUES = 4;

  /** A program, and which bags of numbers it accepts, given as the copies of each. */
  enum Rule {
    NONE("", copies -> true),
    ONE_ROW("relation q(x: int). q(6 / (X - 3)) :- n(X).", copies -> copies[3] == 0),
    TWO_ROWS(
        "relation bad(x: int). bad(X) :- n(X), n(Y), Y = X + 1. assert empty bad.",
        copies -> IntStream.range(1, VALUES).allMatch(x -> copies[x] * copies[x - 1] == 0)),
    ABSENCE(
        "relation bad(x: int). bad(0) :- n(0), !n(1). bad(1) :- n(1), !n(0). assert empty bad.",
        copies -> (copies[0] == 0) == (copies[1] == 0));

    final String text;

    @SuppressWarnings("ImmutableEnumChecker")
    final Predicate<int[]> accepts;

    Rule(String text, Predicate<int[]> accepts) {
      this.text = text;
      this.accepts = accepts;
    }
  }

  @TempDir Path folder;
  private Project project;
  private GroupCommit commits;

  String database() {
    return "";
  }

  @AfterEach
  void close() {
    project.close();
  }

  @Test
  void aKeyIsStillKnownAfterTheProjectHasMoved() throws IOException {
    open("");
    commits.commit(List.of(keyed("a", "+1")));
    Settings other = project.settings().with(database().isEmpty() ? "memory" : "embedded", null);
    project.moveTo(other, WriteOptions.DEFAULT);
    project.close();
    project = Project.open(folder, other);

    Submission again = keyed("a", "+1");
    project.groupCommit().commit(List.of(again));

    assertThat(describe(again)).isEqualTo("REPEATED 2");
    assertThat(copies()).containsExactly(0, 1, 0, 0);
  }

  @ParameterizedTest
  @EnumSource
  void theOutcomeIsThatOfSomeSerialOrder(Rule rule) throws IOException {
    open(rule.text);
    Random random = new Random(rule.name().hashCode());
    for (int round = 0; round < Integer.getInteger("seeds", 8); round++) {
      int[] before = copies();
      List<String> texts = Stream.generate(() -> randomText(random)).limit(5).toList();
      List<Submission> group = commit(texts);
      List<Integer> all = IntStream.range(0, texts.size()).boxed().toList();
      assertThat(hasOrder(rule, before, copies(), all, texts, group))
          .as("%s on %s gave %s", texts, Arrays.toString(before), outcomes(group))
          .isTrue();
    }
  }

  @Test
  void neighboursShareAVersionAndABadOneFailsAlone() throws IOException {
    open(Rule.ONE_ROW.text);
    assertThat(outcomes(commit(List.of("+0", "+1", "+2", "+x", "+1"))))
        .containsExactly("2", "2", "2", "failed", "2");
    List<Submission> group = commit(List.of("-0", "+3", "-7", "-2", "-2", "-1 +5"));
    assertThat(group.stream().map(each -> each.outcome().isCompletedExceptionally()))
        .containsExactly(false, true, true, false, true, false);
    assertThat(group.get(2).outcome())
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .withMessageContaining("request:1: cannot delete n(7)");
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aChangeToAnyRelationOfACycleFailsAlone() throws IOException {
    open(
        """
        source m(x: int). relation a(x: int). relation b(x: int). relation c(x: int).
        a(X) :- m(X). a(X) :- b(X). b(X) :- c(X). c(X) :- a(X).
        relation d(x: int). relation e(x: int). relation f(x: int).
        d(X) :- m(X). d(X) :- f(X). e(X) :- d(X). f(X) :- e(X).
        """);
    for (String relation : List.of("a", "b", "c", "d", "e", "f")) {
      assertThat(kinds(keyed(null, "+1"), submission(relation, null, "+1")))
          .map(kind -> kind.startsWith("APPLIED"))
          .containsExactly(true, false);
    }
  }

  @Test
  void twoThatSucceedOnlyTogetherBothFail() throws IOException {
    open(Rule.ABSENCE.text);
    assertThat(outcomes(commit(List.of("+0", "+1")))).containsExactly("failed", "failed");
    open(Rule.NONE.text);
    assertThat(outcomes(commit(List.of("-0 +1", "-1 +0")))).containsExactly("failed", "failed");
    open("relation bad(x: int). bad(X) :- n(X), n(Y), Y = X + 10. assert empty bad.");
    commit(List.of("+0 +1"));
    assertThat(outcomes(commit(List.of("-0 +11", "-1 +10")))).containsExactly("failed", "failed");
  }

  @Test
  void summariesDoNotKeepSubmissionsApart() throws IOException {
    Files.writeString(
        folder.resolve("views.sql"),
        "CREATE VIEW v AS SELECT x % 2 AS odd, count(*) AS c, sum(x) AS s, avg(x) AS a FROM n GROUP BY 1;");
    open("");
    assertThat(outcomes(commit(List.of("+0", "+1", "+2")))).containsExactly("2", "2", "2");
  }

  @Test
  void aKeyIsAppliedOnceWithinAGroupAndAfterARestart() throws IOException {
    open("");
    assertThat(kinds(keyed("a", "+1"), keyed("a", "+1"), keyed("a", "+2"), keyed("bad", "-3")))
        .containsExactly("APPLIED 2", "REPEATED 2", "KEY_REUSED 2", "failed");
    assertThat(kinds(keyed("nothing", "+2 -2"))).containsExactly("APPLIED 2");
    open("");
    try (Snapshot snapshot = project.snapshot()) {
      List<Change> diff = new ArrayList<>();
      snapshot.diff((relation, change) -> diff.add(change));
      assertThat(diff).containsExactly(Change.insert("n", 1L));
    }
    assertThat(kinds(keyed("a", "+1"), keyed("nothing", "+2"), keyed("bad", "+3")))
        .containsExactly("REPEATED 2", "KEY_REUSED 2", "APPLIED 3");
    assertThat(copies()).containsExactly(0, 1, 0, 1);
  }

  private static boolean hasOrder(
      Rule rule,
      int[] state,
      int[] end,
      List<Integer> left,
      List<String> texts,
      List<Submission> group) {
    for (int next : left) {
      int[] after = state.clone();
      for (String change : texts.get(next).split(" ", -1)) {
        after[change.charAt(1) - '0'] += change.startsWith("+") ? 1 : -1;
      }
      boolean succeeds = Arrays.stream(after).allMatch(n -> n >= 0) && rule.accepts.test(after);
      List<Integer> rest = left.stream().filter(other -> other != next).toList();
      if (succeeds != group.get(next).outcome().isCompletedExceptionally()
          && hasOrder(rule, succeeds ? after : state, end, rest, texts, group)) {
        return true;
      }
    }
    return left.isEmpty() && Arrays.equals(state, end);
  }

  private static String randomText(Random random) {
    return Stream.generate(() -> (random.nextBoolean() ? "+" : "-") + random.nextInt(VALUES))
        .limit(random.nextInt(1, 3))
        .collect(Collectors.joining(" "));
  }

  private void open(String rules) throws IOException {
    if (project != null) {
      project.close();
    }
    Files.writeString(folder.resolve("main.dl"), "source n(x: int). " + rules);
    project = Project.open(folder, Settings.DEFAULT.with(database(), null));
    project.sync();
    commits = project.groupCommit(WriteOptions.of(Strategy.INCREMENTAL));
  }

  private int[] copies() {
    int[] copies = new int[VALUES];
    try (Snapshot snapshot = project.snapshot()) {
      snapshot.rows("n", row -> copies[((Long) row.get(0)).intValue()]++);
    }
    return copies;
  }

  private List<Submission> commit(List<String> texts) {
    List<Submission> group = texts.stream().map(text -> keyed(null, text)).toList();
    commits.commit(group);
    return group;
  }

  private static List<String> outcomes(List<Submission> group) {
    return group.stream().map(each -> describe(each).replace("APPLIED ", "")).toList();
  }

  private List<String> kinds(Submission... group) {
    commits.commit(List.of(group));
    return Stream.of(group).map(GroupCommitTest::describe).toList();
  }

  private static String describe(Submission submission) {
    return submission
        .outcome()
        .handle((it, failure) -> it == null ? "failed" : it.kind() + " " + it.report().version())
        .getNow("waiting");
  }

  private static Submission keyed(String key, String text) {
    return submission("n", key, text);
  }

  private static Submission submission(String relation, String key, String text) {
    String line = "{\"relation\":\"" + relation + "\",\"weight\":$11,\"row\":{\"x\":\"$2\"}}\n";
    byte[] bytes = text.replaceAll("\\+?(-?)(\\w+) ?", line).getBytes(UTF_8);
    return new Submission(
        new Input("request", () -> new ByteArrayInputStream(bytes)),
        bytes.length,
        key == null ? null : new Submission.Key(key, text),
        new CompletableFuture<>());
  }
}
