package dev.consort.engine.scalars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.values.Domain;
import dev.consort.testing.PostgresCluster;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Evaluates every call of calls.txt on every combination of edge values: as rendered for each
 * engine, as evaluated in Java, and as a person would write it for PostgreSQL.
 */
class ScalarSqlTest {
  static final String FAILED = "failed: ";
  private static final Map<String, Variable> VARIABLES = Variable.all();
  private static final DuckDbScalars DUCKDB = new DuckDbScalars();
  private static final PostgresScalars POSTGRES = new PostgresScalars("public", "\"C.utf8\"");

  private static Connection duckdb;
  private static Connection postgres;

  @BeforeAll
  static void connect() throws SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    postgres = cluster.connect(cluster.createDatabase());
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement server = postgres.createStatement();
        Statement embedded = duckdb.createStatement()) {
      server.execute(
          "SET jit = off; SET TimeZone = 'Europe/Berlin'; CREATE TYPE mood AS ENUM ('sad', 'ok')");
      DuckDbJavaCalls.register(duckdb);
      embedded.execute("SET threads = 1");
      server.execute(POSTGRES.helper());
      server.execute(
          """
          CREATE FUNCTION outcome(query text) RETURNS text LANGUAGE plpgsql AS $$
          DECLARE result text;
          BEGIN EXECUTE query INTO result; RETURN result;
          EXCEPTION WHEN data_exception OR program_limit_exceeded THEN RETURN 'failed: ' || SQLERRM;
          END $$""");
      for (Variable variable : VARIABLES.values()) {
        server.execute(variable.definition(POSTGRES, " COLLATE \"C\""));
        embedded.execute(variable.definition(DUCKDB, ""));
      }
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    if (duckdb != null) {
      duckdb.close();
      postgres.close();
    }
  }

  @TestFactory
  Stream<DynamicTest> everyCallMeansWhatItDoesInPostgres() {
    return WrittenCall.lines("calls.txt").stream()
        .map(line -> DynamicTest.dynamicTest(line, () -> check(line)));
  }

  @Test
  void everyFunctionIsCalled() {
    Set<Function> unused = new TreeSet<>(List.of(Function.values()));
    WrittenCall.lines("calls.txt").stream()
        .flatMap(line -> new WrittenCall(line, VARIABLES).expression.parts())
        .filter(Expr.Call.class::isInstance)
        .forEach(part -> unused.remove(((Expr.Call) part).function()));
    assertThat(unused).containsExactly(Function.ATTEMPT, Function.EVALUATES, Function.NEXT_RANK);
  }

  @Test
  void anExactCastFailsRatherThanRound() {
    var call = new WrittenCall("(+ d 0)", VARIABLES);
    Expr exact = Functions.exactCast(call.expression, Type.INT);
    Expr evaluates = Expr.test(Function.EVALUATES, exact);
    assertThat(call.inJava(evaluates, Set.of(4, 10)).values())
        .containsExactly(FAILED + "2.50 does not fit int exactly", "true");
    for (ScalarSql sql : List.of(DUCKDB, POSTGRES)) {
      assertThat(outcome(sql, call, exact, 1)).isEqualTo("1");
      assertThat(outcome(sql, call, exact, 4)).isEqualTo(FAILED + "2.50 does not fit int exactly");
      assertThat(outcome(sql, call, exact.attempted(), 4)).isNull();
      assertThat(outcome(sql, call, evaluates, 4)).startsWith(FAILED);
      assertThat(outcome(sql, call, evaluates, 10)).isEqualTo("true");
    }
  }

  @Test
  void nestingDoesNotMultiplyTheText() {
    Expr sum = new Expr.Field(0, 0, Type.FLOAT);
    for (int column = 1; column < 30; column++) {
      sum = Functions.call("*", sum, new Expr.Field(0, column, Type.FLOAT));
    }
    assertThat(DUCKDB.render(sum).length()).isLessThan(50_000);
    assertThat(POSTGRES.render(sum.attempted()).length()).isLessThan(50_000);
  }

  @Test
  void anIntervalIsWrittenInNumbersThatPostgres14CanRead() {
    assertThat(POSTGRES.render(Functions.call("interval", Expr.of("-999999:59:59.5"))))
        .contains("'0 months 0 days -999999 hours -3599 seconds -500000 microseconds'");
  }

  private static void check(String line) throws SQLException {
    var call = new WrittenCall(line, VARIABLES);
    Expr expression = call.expression;
    String query =
        "SELECT (%s)::text FROM %s WHERE %s = ".formatted(call.plain, call.from(), call.id());
    Map<Integer, String> expected =
        values(
            postgres, call, "outcome(" + POSTGRES.quote(query) + " || " + call.id() + ")", "TRUE");
    expected.replaceAll((id, value) -> withinLimits(call.expression.type(), value));
    Map<String, Integer> failures = new TreeMap<>();
    expected.forEach(
        (id, value) -> {
          if (failed(value)) {
            failures.put(value.replaceAll("[0-9]+", ""), id);
          }
        });
    String succeeding =
        expected.keySet().stream()
            .filter(id -> !failed(expected.get(id)))
            .map(String::valueOf)
            .collect(Collectors.joining(",", call.id() + " IN (", ")"));
    var softly = new SoftAssertions();
    softly.assertThat(expression.canFail() || failures.isEmpty()).as(line + " can fail").isTrue();
    for (ScalarSql sql : List.of(DUCKDB, POSTGRES)) {
      String engine = line + " on " + sql.getClass().getSimpleName();
      Map<Integer, String> attempted = values(sql, call, expression.attempted(), "TRUE");
      softly.assertThat(differences(call, expected, attempted)).as(engine).isEmpty();
      softly.assertThat(attempted).hasSameSizeAs(expected);
      if (expression.canFail() && softly.wasSuccess()) {
        // The choice keeps an engine from evaluating the call before it filters.
        String guarded = "CASE WHEN " + succeeding + " THEN " + text(sql, expression) + " END";
        softly
            .assertThat(differences(call, expected, values(connection(sql), call, guarded, "TRUE")))
            .as(engine)
            .isEmpty();
      }
    }
    Map<Integer, String> inJava = call.inJava(expression.attempted(), expected.keySet());
    softly.assertThat(differences(call, expected, inJava)).as(line + " in Java").isEmpty();
    Map<Integer, String> unguarded = call.inJava(expression, expected.keySet());
    softly
        .assertThat(
            expected.keySet().stream()
                .filter(id -> failed(unguarded.get(id)) != failed(expected.get(id)))
                .map(call::describe))
        .as(line + " fails in Java exactly where it should")
        .isEmpty();
    for (int id : failures.values()) {
      softly
          .assertThat(outcome(DUCKDB, call, expression, id))
          .as("%s with %s", line, call.describe(id))
          .startsWith(FAILED)
          .isEqualTo(outcome(POSTGRES, call, expression, id))
          .isEqualTo(call.inJava(expression, Set.of(id)).get(id));
    }
    softly.assertAll();
  }

  /** PostgreSQL's decimals have no limit; ours round to their type, and fail outside it. */
  private static String withinLimits(Type type, String value) {
    if (value != null && !failed(value) && type.equals(Type.NUMERIC)) {
      return Domain.orNull(() -> Domain.of(type).parse(value)) == null
          ? FAILED + "too long"
          : value;
    } else if (value == null || failed(value) || !type.isDecimal()) {
      return value;
    } else if (value.endsWith("Infinity")) {
      return FAILED + "too large";
    }
    BigDecimal rounded = new BigDecimal(value).setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.abs().compareTo(Magnitude.largest(type)) > 0
        ? FAILED + "too large"
        : rounded.toPlainString();
  }

  private static List<String> differences(
      WrittenCall call, Map<Integer, String> expected, Map<Integer, String> found) {
    return found.keySet().stream()
        .filter(
            id -> !agree(call, failed(expected.get(id)) ? null : expected.get(id), found.get(id)))
        .limit(4)
        .map(id -> call.describe(id) + ": " + found.get(id) + ", not " + expected.get(id))
        .toList();
  }

  private static boolean agree(WrittenCall call, String expected, String found) {
    if (expected == null || found == null || !call.expression.type().equals(Type.FLOAT)) {
      return Objects.equals(expected, found);
    }
    double wanted = Double.parseDouble(expected) + 0.0;
    double value = Double.parseDouble(found);
    return Double.compare(wanted, value) == 0
        || (call.approximate && Math.abs(wanted - value) <= 4 * Math.ulp(wanted));
  }

  private static boolean failed(String outcome) {
    return outcome != null && outcome.startsWith(FAILED);
  }

  private static String outcome(ScalarSql sql, WrittenCall call, Expr expression, int id) {
    try {
      return values(sql, call, expression, call.id() + " = " + id).get(id);
    } catch (SQLException e) {
      return sql.failure(e).map(message -> FAILED + message).orElse(e.getMessage());
    }
  }

  private static Connection connection(ScalarSql sql) {
    return sql instanceof DuckDbScalars ? duckdb : postgres;
  }

  /** Floats are read as they are, so that a negative zero would show. */
  private static String text(ScalarSql sql, Expr expression) {
    return sql.render(
        expression.type().equals(Type.FLOAT) ? expression : Functions.cast(expression, Type.TEXT));
  }

  private static Map<Integer, String> values(
      ScalarSql sql, WrittenCall call, Expr expression, String filter) throws SQLException {
    return values(connection(sql), call, text(sql, expression), filter);
  }

  private static Map<Integer, String> values(
      Connection connection, WrittenCall call, String value, String filter) throws SQLException {
    Map<Integer, String> values = new TreeMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT %s, %s FROM %s WHERE %s"
                    .formatted(call.id(), value, call.from(), filter))) {
      while (rows.next()) {
        values.put(rows.getInt(1), rows.getString(2));
      }
    }
    return values;
  }
}
