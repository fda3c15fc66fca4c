package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Snapshot;
import dev.consort.project.Status;
import dev.consort.project.WriteOptions;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Views of the time, under random changes and jumps of the clock, against PostgreSQL at that time.
 */
class ClockTest {
  private static final String ZONE = "Europe/Berlin";

  /** Half an hour before the clocks go back. */
  private static final Instant START = Instant.parse("2026-10-25T00:30:00Z");

  private static final List<Long> SECONDS =
      List.of(1L, 30L, 60L, 61L, 1800L, 3600L, 86_400L, -60L, -7200L);

  private static final List<String> QUERIES =
      List.of(
          "SELECT id FROM e WHERE at > now() - interval '1 day'",
          "SELECT id % 3 AS k, count(*) AS n FROM e WHERE plain BETWEEN now() - interval '2 minutes' AND now() GROUP BY 1",
          "SELECT id FROM e WHERE current_timestamp >= at + interval '1 hour' AND plain < localtimestamp",
          "SELECT id, current_date - at::date AS days FROM e WHERE at >= current_date OR id = 1",
          "SELECT a.id, b.id AS other FROM e a LEFT JOIN e b ON b.id = a.id + 1 AND b.at <= now()",
          "SELECT id FROM e a WHERE NOT EXISTS (SELECT FROM e b WHERE b.at > a.at AND b.at < now())",
          "SELECT count(*) FILTER (WHERE at > now()) AS n, max(at) < now() AS past, extract(minute FROM localtime)::int AS m FROM e",
          "SELECT at < now() AS past, count(*) AS n FROM e GROUP BY at < now()",
          "SELECT id, age(at)::text AS zoned, age(plain)::text AS plain, age(at::date)::text AS days FROM e",
          "SELECT id FROM e WHERE plain <= localtimestamp(0) AND extract(year FROM now()) > 2000",
          "SELECT id, rank() OVER (ORDER BY at < now()) AS r FROM e",
          "SELECT id, current_time::text AS zoned, (current_time - interval '1 hour')::time::text AS earlier FROM e WHERE at::timetz < current_time",
          "SELECT id, plain::time <= current_time AS open FROM e",
          "WITH RECURSIVE c AS (SELECT id, at FROM e WHERE id < 3 UNION SELECT e.id, e.at FROM c JOIN e ON e.id = c.id + 1"
              + " WHERE c.at < now()) SELECT id FROM c");

  @TempDir Path folder;

  @Test
  void inMemory() throws Exception {
    agree("memory", 40);
  }

  @Test
  void embedded() throws Exception {
    agree("embedded", 3);
  }

  @Test
  void onPostgres() throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    agree(cluster.url(cluster.createDatabase()), 3);
  }

  @Test
  void theClockIsStoredWithEachVersionAndMovesOnlyWhenTheSourcesAreRead() throws Exception {
    String recent =
        "CREATE VIEW recent AS "
            + QUERIES.get(0)
            + "; CREATE VIEW today AS SELECT current_date AS day;";
    try (Project project = open("memory", recent)) {
      project.sync(at(START));
      project.apply(
          Change.insert("e", 1L, START.minusSeconds(10), null),
          Change.insert("e", 2L, START.minusSeconds(10), null));
      project.decide(Decision.reject("recent(2)"));
      project.following().refresh(source -> true, WriteOptions.DEFAULT);
      assertThat(answer(project, "SELECT id, current_date FROM recent"))
          .containsExactly("[1, 2026-10-25]");
      try (Snapshot snapshot = project.snapshot()) {
        assertThat(snapshot.provenance().why("recent(1)").entries())
            .extracting(entry -> entry.fact().relation() + entry.fact().row().get(0))
            .containsExactly("recent1", "e1");
      }
      long version = project.version();
      assertThat(project.refresh(at(START)).version()).isEqualTo(version);

      project.refresh(at(START.plus(Duration.ofDays(2))));
      assertThat(answer(project, "TABLE recent")).isEmpty();
      try (Snapshot snapshot = project.snapshot()) {
        assertThat(snapshot.provenance().whyNot("recent(1)").toString())
            .containsOnlyOnce("its comparison with the clock");
      }
      assertThat(project.plan(WriteOptions.DEFAULT).toString())
          .contains("in the clock")
          .doesNotContain("conflicts");
      try (Snapshot past = project.history().at(version)) {
        assertThat(List.of(past.rows("recent"), past.rows("today")))
            .hasToString("[[[1]], [[2026-10-25]]]");
      }
      project.moveTo(project.settings().with("embedded", null), WriteOptions.DEFAULT);
      try (Project moved = Project.open(folder, project.settings().with("embedded", null))) {
        assertThat(answer(moved, "TABLE today")).containsExactly("[2026-10-27]");
      }

      Files.writeString(folder.resolve("v.sql"), recent.replace("today", "now_day"));
      project.sync(at(START));
      assertThat(answer(project, "TABLE now_day")).containsExactly("[2026-10-25]");
      Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(1);
      project.refresh(WriteOptions.DEFAULT);
      assertThat(answer(project, "SELECT now() > '" + before + "'")).containsExactly("[true]");
    }
  }

  @Test
  void aClockThatAnAssertionHoldsBackIsStalled() throws Exception {
    try (Project project =
        open("memory", "CREATE VIEW late AS SELECT id FROM e WHERE at < now()")) {
      Files.writeString(folder.resolve("a.dl"), "assert empty late.");
      project.sync(at(START));
      Object[] row = {1L, START.plusSeconds(30), null};
      project.apply(Change.insert("e", row));
      Runnable tick = () -> project.following().refresh(source -> false, at(START.plusSeconds(60)));
      assertThatThrownBy(tick::run).hasMessageContaining("late(1)");
      project.following().catchUp(WriteOptions.DEFAULT);
      project.apply(Change.delete("e", row));
      assertThat(project.status().stalled())
          .extracting(Status.Stalled::name)
          .containsExactly("now()");
      assertThat(answer(project, "SELECT state FROM consort_status WHERE name = 'late'"))
          .containsExactly("[behind]");
      tick.run();
      assertThat(project.status().stalled()).isEmpty();
    }
  }

  @Test
  void thePlannerMaintainsAWindowAtEachTick() throws Exception {
    try (Project project = open("memory", "CREATE VIEW v AS " + QUERIES.get(0))) {
      project.sync(at(START));
      project.apply(
          IntStream.range(0, 50_000)
              .mapToObj(id -> Change.insert("e", (long) id, START.minusSeconds(10L * id), null)),
          at(START));
      RelationReport tick =
          project.refresh(WriteOptions.DEFAULT.at(START.plusSeconds(60))).relation("v");
      assertThat(tick).isEqualTo(new RelationReport("v", Method.INCREMENTAL, 8634, 0, 6));
    }
  }

  @Test
  void underCurrentDateATickComputesNothingOverTheRows() throws Exception {
    try (Project project =
        open("embedded", "CREATE VIEW v AS SELECT id FROM e WHERE at > current_date - 7")) {
      project.sync(at(START));
      project.apply(Change.insert("e", 1L, START, null));
      assertThat(List.of(60L, 86_400L))
          .map(
              seconds -> {
                List<String> statements = new ArrayList<>();
                project.rehearse(
                    at(START.plusSeconds(seconds)), statements::add, (plan, snapshot) -> {});
                return statements.stream().anyMatch(statement -> statement.contains("e$rows"));
              })
          .containsExactly(false, true);
    }
  }

  private void agree(String database, int steps) throws Exception {
    String views =
        IntStream.range(0, QUERIES.size())
            .mapToObj(i -> "CREATE VIEW v" + i + " AS " + QUERIES.get(i) + ";\n")
            .collect(Collectors.joining());
    Random random = new Random(steps);
    try (Project project = open(database, views);
        Connection postgres = PostgresCluster.shared().connect("postgres");
        Statement oracle = postgres.createStatement()) {
      oracle.execute(
          "SET TIME ZONE '"
              + ZONE
              + "'; CREATE TEMP TABLE e (id bigint, at timestamptz, plain timestamp)");
      Instant now = START;
      project.sync(at(now));
      List<Object[]> rows = new ArrayList<>();
      for (int step = 0; step < steps; step++) {
        List<Change> changes = new ArrayList<>();
        if (rows.size() > 12) {
          Object[] gone = rows.remove(random.nextInt(rows.size()));
          changes.add(Change.delete("e", gone));
          oracle.execute("DELETE FROM e WHERE id = " + gone[0]);
        }
        for (long id = 4L * step; id < 4L * step + 4; id++) {
          Instant time =
              now.minusSeconds(
                  SECONDS.get(random.nextInt(SECONDS.size())) - 30L * random.nextInt(3));
          LocalDateTime plain =
              LocalDateTime.ofInstant(
                  now.plusSeconds(30L * random.nextInt(8) - 120), ZoneId.of(ZONE));
          boolean isNull = random.nextInt(10) == 0;
          rows.add(new Object[] {id, isNull ? null : time, plain});
          changes.add(Change.insert("e", rows.get(rows.size() - 1)));
          oracle.execute(
              "INSERT INTO e VALUES (%d, %s, '%s')"
                  .formatted(id, isNull ? "NULL" : "'" + time + "'", plain));
        }
        project.apply(changes.stream(), at(now));
        now = now.plusSeconds(SECONDS.get(random.nextInt(SECONDS.size())));
        project.refresh(at(now));
        try (Snapshot snapshot = project.snapshot()) {
          for (int i = 0; i < QUERIES.size(); i++) {
            assertThat(snapshot.rows("v" + i).stream().map(Object::toString))
                .as(QUERIES.get(i) + " at " + now)
                .containsExactlyInAnyOrderElementsOf(expected(oracle, QUERIES.get(i), now));
          }
        }
      }
      for (String query : QUERIES) {
        assertThat(answer(project, query))
            .as(query)
            .containsExactlyInAnyOrderElementsOf(expected(oracle, query, now));
      }
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }

  private static List<String> expected(Statement oracle, String query, Instant now)
      throws SQLException {
    String time = "('" + now + "'::timestamptz)";
    String fixed =
        query
            .replace("age(at", "age(current_date::timestamptz, at")
            .replace("age(plain", "age(current_date::timestamp, plain")
            .replaceAll("now\\(\\)|current_timestamp", time)
            .replace("plain::time <= current_time", "current_date + plain::time <= " + time)
            .replace("current_time", time + "::timetz")
            .replace("current_date", time + "::date")
            .replace("localtimestamp", time + "::timestamp")
            .replace("localtime", time + "::time");
    List<String> rows = new ArrayList<>();
    try (ResultSet found = oracle.executeQuery(fixed)) {
      while (found.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
          row.add(found.getObject(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  private Project open(String database, String views) throws IOException {
    Files.writeString(
        folder.resolve("consort.toml"),
        "database = '" + database + "'\ntime_zone = '" + ZONE + "'");
    Files.writeString(
        folder.resolve("e.dl"), "source e(id: int, at: timestamptz, plain: timestamp).");
    Files.writeString(folder.resolve("v.sql"), views);
    return Project.open(folder);
  }

  private static WriteOptions at(Instant time) {
    return WriteOptions.of(Strategy.INCREMENTAL).at(time);
  }

  private static List<String> answer(Project project, String sql) {
    try (Answer answer = project.query(sql)) {
      return answer.rows().stream().map(Object::toString).toList();
    }
  }
}
