package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.cli.Run;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recursions in a database with little memory. {@code -Dlimits=all} adds the slow cases. */
class RecursionLimitsTest {
  private static final String CAPPED = "embedded?memory_limit=400MB&threads=1";
  private static final String CRAMPED = "embedded?memory_limit=80MB&threads=1";

  /** The embedded database computes this in one query, which cannot spill. */
  private static final String CLOSURE =
      """
      source link(child: text, parent: text) %s.
      relation above(child: text, parent: text).
      above(C, P) :- link(C, P).
      above(C, A) :- above(C, P), link(P, A).
      """;

  @TempDir Path project;

  @Test
  void aTextMayBeAsLongAsTheLimitAndNoLonger() throws IOException {
    String program = "relation w(s: text). w(\"\"). w(S || repeat(\"a\", %d)) :- w(S), S = \"\".";
    sync(program.formatted(100_000)).succeeded();
    assertThat(sync(program.formatted(100_001)).failed())
        .contains("100,000 characters in one value");
  }

  /** One round would give 2.5 GB. */
  @Test
  void tooMuchTextIsRefusedBeforeItIsStored() throws IOException {
    String program =
        """
        relation w(s: text).
        w(repeat("a", 5000) || P) :- P in split("%s", ",").
        w(A || B) :- w(A), w(B).
        """
            .formatted(
                IntStream.range(0, 500)
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(",")));
    assertThat(sync(program).failed()).contains("2,000,000,000 characters in all");
  }

  @ParameterizedTest
  @EnabledIfSystemProperty(named = "limits", matches = "all")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          n(0). n(N + 1) :- n(N), N != -1.                                   ; 10,000 rounds
          n(1). n(2 * N) :- n(N). n(2 * N + 1) :- n(N).                      ; 20,000,000 rows
          n(1). n(A + B) :- n(A), n(B).                                      ; derivations in one round
          w("a"). w(A || B) :- w(A), w(B).                                   ; characters in all
          """)
  void aRunawayMeetsALimitBeforeMemoryRunsOut(String rules, String limit) throws IOException {
    assertThat(sync("relation n(n: int). relation w(s: text). " + rules).failed())
        .contains("keeps inventing values", limit);
  }

  @Test
  @EnabledIfSystemProperty(named = "limits", matches = "all")
  void asManyRoundsAsTheLimitAreTaken() throws IOException {
    assertThat(sync("relation n(n: int). n(0). n(N + 1) :- n(N), N < 10000.").succeeded())
        .contains("10001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert link links.csv", "plan --sql", "sync"})
  void aClosureThatRunsOutOfMemoryIsComputedByRounds(String command) throws IOException {
    writeLinks();
    sync(CLOSURE.formatted("")).succeeded();
    if (!command.startsWith("insert")) {
      Files.writeString(project.resolve("main.dl"), CLOSURE.formatted("from \"links.csv\""));
    }
    String line = "--db " + CRAMPED + " " + command + " --strategy recompute";
    assertThat(Run.in(project, line.split(" ", -1)).succeeded()).containsPattern("20,?481");
  }

  /** This also shows that the cases above do run out. */
  @Test
  void aStreamCannotBeReadAgainSoItsCallerRepeatsTheWrite() throws IOException {
    Files.writeString(project.resolve("main.dl"), CLOSURE.formatted(""));
    Supplier<Stream<Change>> links =
        () -> IntStream.range(1, 2048).mapToObj(n -> Change.insert("link", name(n), name(n / 2)));
    var options = WriteOptions.of(Strategy.RECOMPUTE);
    try (Project open = Project.open(project, Settings.DEFAULT.with(CRAMPED, null))) {
      open.sync();
      assertThatThrownBy(() -> open.apply(links.get(), options))
          .hasMessageContaining("out of memory");
      assertThat(open.apply(links.get(), options).relation("above").rows()).isEqualTo(20_481);
    }
  }

  private void writeLinks() throws IOException {
    Files.writeString(
        project.resolve("links.csv"),
        IntStream.range(1, 2048)
            .mapToObj(n -> name(n) + "," + name(n / 2))
            .collect(Collectors.joining("\n", "child,parent\n", "\n")));
  }

  private static String name(int node) {
    return "%01000d".formatted(node);
  }

  private Run sync(String program) throws IOException {
    Files.writeString(project.resolve("main.dl"), program);
    return Run.in(project, "--db", CAPPED, "sync");
  }
}
