package dev.consort.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MistakesTest {
  static Stream<String> mistakes() throws IOException {
    return Stream.of(Files.readString(Path.of("src/test/resources/mistakes.txt")).split("\n\n"));
  }

  /** A case is a line of SQL, and under it the span and the words of its one problem. */
  @ParameterizedTest
  @MethodSource("mistakes")
  void isReportedAtItsSpan(String expected) {
    String sql = expected.lines().findFirst().orElseThrow();
    String header = sql.matches("(?i)(select|with|values).*") ? "create view v as\n" : "";
    List<Problem> problems = Schema.compile(header + sql).problems();
    assertThat(problems).as(sql).hasSize(1);
    Problem problem = problems.get(0);
    String span = " ".repeat(problem.place().column() - 1) + "^".repeat(problem.place().length());
    String help = problem.help().isEmpty() ? "" : "\nhelp: " + problem.help();
    assertThat(sql + "\n" + span + " " + problem.message() + help).isEqualTo(expected.strip());
  }

  @Test
  void everyViewIsReportedOnceAndItsReadersAreNot() {
    Views views =
        Schema.compile(
            """
            create view a as select nope from t;
            create view b as select * from a;
            create view c as
              select 'é😀', /* two
              lines */ 'é😀' || ghost from t;
            create view fine as select k from t;
            """);
    assertThat(views.problems())
        .map(problem -> problem.place().toString())
        .containsExactly("views.sql:1:25", "views.sql:5:20");
    assertThat(views.relations())
        .map(view -> view.name() + view.columns().size())
        .containsExactlyInAnyOrder("a0", "b0", "c0", "fine1");
  }

  @Test
  void inputPastALimitIsRefused() {
    assertThat(
            Stream.of(
                "(".repeat(200) + "1" + ")".repeat(200),
                "nullif(".repeat(40) + "k" + ", 1)".repeat(40),
                "case ".repeat(40) + "k" + " when 1 then 2 when 2 then 1 end".repeat(40),
                "not ".repeat(90_000) + "true",
                "1; create function f() returns bool return " + "not ".repeat(90_000) + "true",
                "k + ".repeat(1001) + "1",
                "1, ".repeat(60_000) + "1"))
        .map(sql -> Schema.compile("create view v as select " + sql + " from t").problems().get(0))
        .map(Problem::category)
        .containsOnly(Problem.Category.LIMIT);
  }

  @Test
  void functionsThatDoubleTheirCallsAreRefused() {
    String doubling =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    "create function f%d() returns int return f%d() - f%2$d();".formatted(i, i + 1))
            .collect(Collectors.joining());
    String rest = "create function f40() returns int return 1; create view v as select f0()";
    assertThat(Schema.compile(doubling + rest).problems())
        .map(Problem::message)
        .containsExactly("the query makes more than 10000 calls of the project's functions");
  }

  @Test
  void aMistakeInAFunctionIsShownThereWithTheCall() {
    Views views =
        Schema.compile(
            """
            create function f(n int) returns int language sql as $body$
              select n + m
            $body$;
            create view v as select f(k) from t;
            """);
    assertThat(views.problems())
        .singleElement()
        .asString()
        .startsWith(
            "views.sql:2:14: unknown column `m`\n  note: views.sql:4:25: `f` is called here");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "delete from t | a query only reads",
        "create view v as select 1 | a query only reads",
        "select 1; select 2 | only one query",
        "select * into z from t | INTO is not supported",
        "with d as (delete from t) select 1 | changing rows with DELETE",
        "select * from information_schema.tables | unknown relation",
        "select * from read_csv('data.csv') | `read_csv` in FROM is not supported",
        "-- nothing | the query is empty"
      })
  void aQueryReadsOnlyTheProject(String sql, String message) {
    assertThatThrownBy(() -> Schema.ask(sql)).hasMessageContaining(message);
  }
}
