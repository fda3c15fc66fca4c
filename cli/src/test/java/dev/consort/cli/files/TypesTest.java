package dev.consort.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The newer types in rules, files, changes, history and publications. */
class TypesTest {
  private static final String COLUMNS =
      "id: uuid, at: timestamp with time zone, state: stage, price: numeric, qty: smallint,"
          + " code: char(3), wait: interval, tags: varchar(5)[], doc: jsonb, raw: json, t: time,"
          + " r: real, b: bytea";
  private static final String HEADER = "id,at,state,price,qty,code,wait,tags,doc,raw,t,r,b\n";
  private static final String A = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
  private static final String B = "b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";

  /** As people write them, and below as they are printed. */
  private static final String WRITTEN =
      HEADER
          + A
          + ",2024-01-31 23:30Z,paid,1.50,3,ab,1 day,\"{a,b}\",\"{\"\"by\"\":\"\"Ann\"\"}\",\"[1,\n2]\",2:30:01.5 PM,0.1,\\x00FF\n"
          + "B0EEBC999C0B4EF8BB6D6BB9BD380A11,31.01.2024 23:30,sent,1.5,4,abc,PT24H,\"[\"\"c\"\", null]\",null,\"\"\"a\"\"\",24:00,1e10,abc\n";

  private static final String PRINTED =
      HEADER
          + A
          + ",2024-02-01T00:30:00+01:00,paid,1.50,3,ab ,1 day,\"{a,b}\",\"{\"\"by\"\": \"\"Ann\"\"}\",\"[1,\n2]\",14:30:01.5,0.1,\\x00ff\n"
          + B
          + ",2024-01-31T23:30:00+01:00,sent,1.5,4,abc,24:00:00,\"{c,NULL}\",null,\"\"\"a\"\"\",24:00:00,10000000000.0,\\x616263\n";

  @TempDir Path scratch;
  private Path alice;

  @BeforeEach
  void writeProject() throws IOException {
    alice = Files.createDirectory(scratch.resolve("alice"));
    settle("memory", "Europe/Berlin");
    Files.writeString(
        alice.resolve("stage.sql"), "CREATE TYPE stage AS ENUM ('new', 'paid', 'sent');");
    Files.writeString(alice.resolve("sale.csv"), WRITTEN);
    Files.writeString(
        alice.resolve("main.dl"),
        """
        source sale(%1$s) from "sale.csv".
        source kept(%1$s).
        relation day(id: uuid, day: date).
        relation total(price: numeric, sales: int, sum: numeric, wait: interval, state: stage).
        relation lonely(price: numeric).
        day(I, date(T)) :- sale(id: I, at: T, state: S), S >= "paid".
        total(P, count(), sum(P), sum(W), max(S)) :- sale(price: P, wait: W, state: S).
        lonely(P) :- sale(price: P), !kept(price: P).
        share sale. share day.
        """
            .formatted(COLUMNS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "embedded", "postgres"})
  void rulesAndHistoryTakeThem(String engine) throws IOException, SQLException {
    settle(
        engine.equals("postgres")
            ? PostgresCluster.shared().url(PostgresCluster.shared().createDatabase())
            : engine,
        "Europe/Berlin");
    run("sync");
    assertThat(csv("sale")).isEqualTo(PRINTED);
    assertThat(csv("day")).isEqualTo("id,day\n" + A + ",2024-02-01\n" + B + ",2024-01-31\n");
    assertThat(csv("total")).endsWith("\n1.5,2,3,1 day 24:00:00,sent\n");
    assertThat(run("why", "day(\"" + B + "\", _)")).contains("\"24:00:00\", \"{c,NULL}\"");

    // The negation sees two ways to write one price, and holds only when both are gone.
    run("insert", "kept", "sale.csv", "--strategy", "incremental");
    assertThat(csv("lonely")).isEqualTo("price\n");
    run("delete", "kept(price: 1.50)", "--strategy", "incremental");
    assertThat(csv("lonely")).isEqualTo("price\n");
    run("delete", "kept(state: \"sent\")", "--strategy", "incremental");
    assertThat(csv("lonely")).isEqualTo("price\n1.5\n");
    assertThat(run("show", "kept", "--at", "2", "--format", "csv")).isEqualTo(PRINTED);
    run("verify");
  }

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    run("sync");
    for (String format : List.of("csv", "json", "parquet", "xlsx")) {
      String file = "copy." + (format.equals("json") ? "jsonl" : format);
      Run.saving(alice.resolve(file), alice, "show", "sale", "--format", format);
      run("insert", "kept", file);
      // A spreadsheet's number has no places of its own.
      assertThat(csv("kept"))
          .as(format)
          .isEqualTo(format.equals("xlsx") ? PRINTED.replace("1.50", "1.5") : PRINTED);
      Files.writeString(
          alice.resolve("undo.jsonl"),
          run("diff", "kept", "--format", "json").replace("\"weight\":1", "\"weight\":-1"));
      run("apply", "undo.jsonl");
      assertThat(csv("kept")).isEqualTo(HEADER);
    }
  }

  @Test
  void aValueThatDoesNotFitIsNamed() throws IOException {
    Map<String, String> faults =
        Map.of(
            ",3,ab,", ",40000,ab,|`qty` does not fit smallint",
            ",ab,", ",abcd,|`code` does not fit char(3)",
            "{a,b}", "{a,{b}}|`tags` is not a valid array",
            ",paid,", ",Paid,|its labels are new, paid, sent",
            ",1.50,", ",1e38,|`price` is not a valid numeric: decimal out of range",
            ",null,", ",nul,|`doc` is not a valid jsonb",
            "2:30:01.5 PM", "24:01|`t` is not a time of day",
            "B0EEBC99", "B0|`id` is not a valid uuid");
    for (Map.Entry<String, String> fault : faults.entrySet()) {
      String[] textAndMessage = fault.getValue().split("\\|", 2);
      Files.writeString(
          alice.resolve("sale.csv"), WRITTEN.replace(fault.getKey(), textAndMessage[0]));
      assertThat(Run.in(alice, "sync").failed()).contains("sale.csv:", textAndMessage[1]);
    }
  }

  @Test
  void keptRowsFollowANewZoneAndNewLabelsOrRefuseTheEdit() throws IOException {
    run("sync");
    run("insert", "kept", "sale.csv");
    settle("memory", "Asia/Tokyo");
    Files.writeString(
        alice.resolve("stage.sql"), "CREATE TYPE stage AS ENUM ('sent', 'lost', 'paid');");
    run("sync");
    assertThat(csv("kept")).contains("2024-02-01T07:30:00+09:00,sent");
    assertThat(csv("sale"))
        .as("a time without an offset is read again")
        .contains("2024-01-31T23:30:00+09:00,sent");
    assertThat(csv("total")).endsWith(",paid\n");

    Files.writeString(alice.resolve("sale.csv"), HEADER);
    Files.writeString(alice.resolve("stage.sql"), "CREATE TYPE stage AS ENUM ('paid');");
    assertThat(Run.in(alice, "sync").failed())
        .contains("the kept rows of `kept` do not fit", "\"sent\" is not a valid stage");
  }

  @Test
  void aPeerComputesSharedRulesInTheirAuthorsZoneAndItsOwnInItsOwn() throws IOException {
    run("sync");
    run("publish");
    Path bob = Files.createDirectory(scratch.resolve("bob"));
    Files.writeString(
        bob.resolve("consort.toml"),
        "name = \"bob\"\nexchange = \"../exchange\"\ndatabase = \"memory\"\n");
    Files.writeString(
        bob.resolve("main.dl"),
        "peer alice. relation day(day: date). day(date(T)) :- alice.sale(at: T, state: \"paid\").");
    Run.in(bob, "pull").succeeded();

    assertThat(Run.in(bob, "show", "alice.sale", "--format", "csv").succeeded()).isEqualTo(PRINTED);
    assertThat(Run.in(bob, "show", "alice.day", "--format", "csv").succeeded())
        .isEqualTo(csv("day"));
    assertThat(Run.in(bob, "show", "day", "--format", "csv").succeeded())
        .isEqualTo("day\n2024-01-31\n");
    assertThat(
            Run.in(bob, "query", "SELECT DISTINCT at::date FROM alice.sale", "--format", "csv")
                .succeeded())
        .isEqualTo("at\n2024-01-31\n");
  }

  private void settle(String database, String zone) throws IOException {
    Files.writeString(
        alice.resolve("consort.toml"),
        "name = \"alice\"\nexchange = \"../exchange\"\ndatabase = \"%s\"\ntime_zone = \"%s\"\n"
            .formatted(database, zone));
  }

  private String csv(String relation) {
    return run("show", relation, "--format", "csv");
  }

  private String run(String... arguments) {
    return Run.in(alice, arguments).succeeded();
  }
}
