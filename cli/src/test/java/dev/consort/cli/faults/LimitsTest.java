package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The limits of docs/limits.md on a program. Each is checked at its edge, and {@code -Dlimits=all}
 * also syncs and changes that program on both engines.
 */
class LimitsTest {
  private static final String DECLARED = "source s(n: int). relation r(n: int).\n";
  private static final String VIEW = "CREATE VIEW v AS SELECT ";

  /** A program of size {@code most} is taken, and one of the next size is refused. */
  private record Limit(String file, int most, String refusal, IntFunction<String> program) {}

  private static final List<Limit> LIMITS =
      List.of(
          new Limit(
              "length.dl",
              1 << 24,
              "the file is longer",
              n -> "\n".repeat(n % 64 + 1) + ("\n" + " ".repeat(63)).repeat(n / 64).substring(1)),
          new Limit(
              "tokens.dl",
              9_998,
              "20000 names, values and signs",
              n -> "key r(" + list(n, "n") + ")."),
          new Limit(
              "columns.dl",
              1000,
              "1000 columns",
              n -> "relation w(%s). w(%s) :- s(N).".formatted(list(n, "c%d: int"), list(n, "N"))),
          new Limit(
              "premises.dl",
              200,
              "200 heads and premises",
              n -> "r(N) :- s(N), " + list(n - 2, "N + 9 != %d") + "."),
          new Limit(
              "splits.dl",
              8,
              "8 splits",
              n -> "r(N) :- s(N), " + list(n, "P%d in split(to_text(N), \",\")") + "."),
          new Limit(
              "levels.dl", 100, "100 levels", n -> "r(N" + " + 1".repeat(n - 1) + ") :- s(N)."),
          new Limit(
              "brackets.sql",
              100,
              "more than 100 deep",
              n -> VIEW + "(".repeat(n) + "n" + ")".repeat(n) + " FROM s"),
          new Limit(
              "operators.sql",
              1000,
              "1000 operators",
              n -> VIEW + "n::text" + " || 'a'".repeat(n - 1) + " AS t FROM s"),
          new Limit(
              "tokens.sql",
              49_996,
              "100000 tokens",
              n -> VIEW + "n FROM s WHERE n IN (" + list(n, "%d") + ")"),
          new Limit(
              "columns.sql",
              10_000,
              "10000 columns",
              n -> VIEW + "c0 FROM (SELECT " + list(n, "n c%d") + " FROM s) w"));

  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> aLimitLiesWhereItIsSaidTo() {
    return LIMITS.stream().map(limit -> dynamicTest(limit.file(), () -> checkEdge(limit)));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void farPastTheLimitsASmallHeapIsEnough() throws Exception {
    Path project = project("far");
    for (Limit limit : LIMITS.subList(1, LIMITS.size())) {
      int size = limit.file().equals("tokens.sql") ? 1_000_000 : limit.most() * 3;
      Files.writeString(
          project.resolve(limit.file()),
          limit.program().apply(size).replace("VIEW v", "VIEW " + limit.file().replace('.', '_')));
    }
    var child = new Child("128m", project, scratch, "check");
    assertThat(child.exit()).isOne();
    assertThat(child.output()).contains(LIMITS.stream().skip(1).map(Limit::refusal).toList());
  }

  @Test
  void whatOnlyTheDatabaseFindsTooDeepIsRefusedAsClearly() throws IOException {
    Path project = project("deep");
    Files.writeString(
        project.resolve("deep.sql"), VIEW + "n" + " + n".repeat(999) + " AS t FROM s");
    assertThat(Run.in(project, "sync").failed()).contains("nests too deeply");
  }

  private void checkEdge(Limit limit) throws Exception {
    Path project = project(limit.file() + " project");
    Files.writeString(project.resolve(limit.file()), limit.program().apply(limit.most() + 1));
    assertThat(Run.in(project, "check").failed()).contains(limit.refusal(), limit.file());

    Files.writeString(project.resolve(limit.file()), limit.program().apply(limit.most()));
    Run.in(project, "check").succeeded();
    if (System.getProperty("limits") != null) {
      PostgresCluster cluster = PostgresCluster.shared();
      for (String database : List.of("embedded", cluster.url(cluster.createDatabase()))) {
        Run.in(project, "--db", database, "sync").succeeded();
        Run.in(project, "--db", database, "insert", "--strategy=incremental", "s(1)").succeeded();
        Run.in(project, "--db", database, "verify").succeeded();
      }
    }
  }

  private Path project(String name) throws IOException {
    Path project = Files.createDirectory(scratch.resolve(name));
    Files.writeString(project.resolve("main.dl"), DECLARED);
    return project;
  }

  private static String list(int items, String format) {
    return IntStream.range(0, items).mapToObj(format::formatted).collect(Collectors.joining(", "));
  }
}
