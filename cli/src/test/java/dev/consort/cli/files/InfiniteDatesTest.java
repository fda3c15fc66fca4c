package dev.consort.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Infinite dates in rules, files, changes, history, publications and the Java API. */
class InfiniteDatesTest {
  private static final String HEADER = "day,plain,at\n";
  private static final String PRINTED =
      HEADER
          + "-infinity,-infinity,-infinity\n2026-01-31,2026-01-31T00:00:00,2026-01-31T00:00:00Z\ninfinity,infinity,infinity\n";

  @TempDir Path scratch;
  private Path alice;

  @ParameterizedTest
  @ValueSource(strings = {"memory", "embedded", "postgres"})
  void rulesAndHistoryTakeThem(String engine) throws Exception {
    start(
        engine.equals("postgres")
            ? PostgresCluster.shared().url(PostgresCluster.shared().createDatabase())
            : engine);
    assertThat(csv("lease")).isEqualTo(PRINTED);
    assertThat(csv("open")).isEqualTo("day,since\ninfinity,-infinity\n");
    assertThat(run("why", "open(_, _)"))
        .contains("lease(date(\"infinity\"), timestamp(\"infinity\"), \"infinity\")");

    run("insert", "kept(date(\"infinity\"), timestamp(\"-infinity\"), \"infinity\")");
    run("delete", "kept(at: \"infinity\")");
    assertThat(run("show", "kept", "--at", "2", "--format", "csv"))
        .isEqualTo(HEADER + "infinity,-infinity,infinity\n");
    assertThat(Run.in(alice, "query", "SELECT day - date '2026-01-01' FROM lease").failed())
        .contains("cannot subtract an infinite date");
    assertThat(Run.in(alice, "query", "SELECT extract(year FROM at) FROM lease").failed())
        .contains("isfinite");
  }

  @Test
  void whatIsWrittenIsReadBack() throws Exception {
    start("memory");
    for (String format : List.of("json", "parquet", "xlsx")) {
      String file = "copy." + (format.equals("json") ? "jsonl" : format);
      Run.saving(alice.resolve(file), alice, "show", "lease", "--format", format);
      run("insert", "kept", file);
      assertThat(csv("kept")).as(format).isEqualTo(PRINTED);
      Files.writeString(
          alice.resolve("undo.jsonl"),
          run("diff", "kept", "--format", "json").replace("\"weight\":1", "\"weight\":-1"));
      run("apply", "undo.jsonl");
      assertThat(csv("kept")).isEqualTo(HEADER);
    }
  }

  @Test
  void aPeerPullsThem() throws Exception {
    start("memory");
    run("publish");
    Path bob = Files.createDirectory(scratch.resolve("bob"));
    Files.writeString(
        bob.resolve("consort.toml"), "name = 'bob'\nexchange = '../exchange'\ndatabase = 'memory'");
    Files.writeString(bob.resolve("main.dl"), "peer alice.");
    Run.in(bob, "pull").succeeded();
    for (String name : List.of("lease", "open")) {
      assertThat(Run.in(bob, "show", "alice." + name, "--format", "csv").succeeded())
          .isEqualTo(csv(name));
    }
  }

  @Test
  void inJavaTheyAreTheExtremesOfTheirClasses() throws Exception {
    start("memory");
    try (Project project = Project.open(alice)) {
      project.apply(Change.insert("kept", LocalDate.MAX, LocalDateTime.MIN, Instant.MAX));
      try (Snapshot snapshot = project.snapshot()) {
        assertThat(snapshot.rows("kept"))
            .containsExactly(List.of(LocalDate.MAX, LocalDateTime.MIN, OffsetDateTime.MAX));
      }
    }
    assertThat(csv("kept")).isEqualTo(HEADER + "infinity,-infinity,infinity\n");
  }

  private void start(String database) throws IOException {
    alice = Files.createDirectory(scratch.resolve("alice"));
    Files.writeString(
        alice.resolve("consort.toml"),
        "name = 'alice'\nexchange = '../exchange'\ndatabase = '" + database + "'");
    Files.writeString(
        alice.resolve("lease.csv"),
        HEADER
            + "infinity, Infinity ,+INFINITY\n2026-01-31,2026-01-31,2026-01-31\n-infinity,-infinity,-Infinity\n");
    Files.writeString(
        alice.resolve("main.dl"),
        """
        source lease(day: date, plain: timestamp, at: timestamptz) from "lease.csv".
        source kept(day: date, plain: timestamp, at: timestamptz).
        relation open(day: date, since: timestamp).
        open(D + 1, date("-infinity")) :- lease(day: D), year(D) > 9999.
        share lease. share open.
        """);
    run("sync");
  }

  private String csv(String relation) {
    return run("show", relation, "--format", "csv");
  }

  private String run(String... arguments) {
    return Run.in(alice, arguments).succeeded();
  }
}
