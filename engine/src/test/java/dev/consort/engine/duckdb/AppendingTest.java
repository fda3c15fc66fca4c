package dev.consort.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.values.Domain;
import dev.consort.engine.scalars.DuckDbScalars;
import dev.consort.engine.sql.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that are loaded from Java, against what DuckDB makes of the same values as text. */
class AppendingTest {
  private static final List<Type> TWO_INTS = List.of(Type.INT, Type.INT);

  private static Connection connection;
  private static Statements statements;

  @BeforeAll
  static void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:", DuckDbEngine.options(""));
    BatchFunction.register(connection);
    statements =
        new Statements(connection, error -> DuckDbProblems.explain(error, Path.of("memory")));
  }

  @AfterAll
  static void disconnect() throws SQLException {
    connection.close();
  }

  static Stream<Arguments> edges() {
    return Stream.of(
        edges(Type.TEXT, "", " a ", "é𝄞'\"\\", "longer than DuckDB keeps inline"),
        edges(Type.INT, "-9223372036854775808", "0", "9223372036854775807"),
        edges(Type.FLOAT, "NaN", "-Infinity", "5e-324", "0.1"),
        edges(Type.REAL, "NaN", "Infinity", "0.1"),
        edges(Type.BOOL, "true", "false"),
        edges(Type.decimal(4, 4), "-0.9999", "0"),
        edges(Type.decimal(9, 2), "-9999999.99", "0.5"),
        edges(Type.decimal(18, 0), "-" + "9".repeat(18), "1"),
        edges(Type.decimal(38, 1), "-" + "9".repeat(37) + ".9", "-0.1", "9".repeat(37)),
        edges(Type.DATE, "-infinity", "0001-01-01", "1582-10-10", "9999-12-31", "infinity"),
        edges(
            Type.TIMESTAMP,
            "-infinity",
            "0001-01-01 00:00:00.000001",
            "1969-12-31 23:59:59.999999",
            "9999-12-31 23:59:59.999999",
            "infinity"),
        edges(Type.TIME, "00:00:00", "12:30:00", "23:59:59.999999"),
        edges(
            Type.UUID,
            "00000000-0000-0000-0000-000000000001",
            "ffffffff-0000-0000-8000-000000000000"));
  }

  private static Arguments edges(Type type, String... texts) {
    return Arguments.of(type, List.of(texts));
  }

  @ParameterizedTest
  @MethodSource("edges")
  void everyValueArrivesAsItWas(Type type, List<String> texts) {
    var scalars = new DuckDbScalars();
    create("written TEXT, value " + scalars.type(type));

    Appending.load(
        statements,
        "t",
        List.of(Type.TEXT, type),
        sink -> {
          texts.forEach(text -> sink.accept(new Object[] {text, Domain.of(type).parse(text)}));
          sink.accept(new Object[2]);
        });

    String same = "value IS NOT DISTINCT FROM CAST(written AS " + scalars.type(type) + ")";
    assertThat(statements.integers("SELECT count(*), count(value) FROM t WHERE " + same, 2))
        .containsExactly(texts.size() + 1, texts.size());
  }

  @Test
  void anInstantArrivesInUtc() {
    Type berlin = Type.timestamptz("Europe/Berlin");
    create("value " + new DuckDbScalars().type(berlin));

    Appending.load(
        statements,
        "t",
        List.of(berlin),
        sink ->
            Stream.of("-infinity", "1970-01-01 01:00:01", "infinity")
                .forEach(text -> sink.accept(new Object[] {Domain.of(berlin).parse(text)})));

    String expected = "value IN ('-infinity', '1970-01-01 00:00:01', 'infinity')";
    assertThat(statements.integers("SELECT count(DISTINCT value) FROM t WHERE " + expected, 1))
        .containsExactly(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2048, 2049, 125_001, 300_000})
  void everyRowArrivesOnce(int rows) {
    create("a BIGINT, b BIGINT");

    assertThat(Appending.load(statements, "t", TWO_INTS, counting(rows))).isEqualTo(rows);

    String right = "a < " + rows + " AND b IS NOT DISTINCT FROM if(a % 3 = 0, NULL, -a)";
    assertThat(
            statements.integers(
                "SELECT count(*), count(DISTINCT a) FILTER (" + right + ") FROM t", 2))
        .containsExactly(rows, rows);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 130_000, 299_999})
  void aRowThatCannotBeStoredFailsTheLoadInWhicheverBatch(int refused) {
    create("a BIGINT CHECK (a <> " + refused + "), b BIGINT");

    assertThatThrownBy(() -> Appending.load(statements, "t", TWO_INTS, counting(300_000)))
        .isInstanceOf(ConsortException.class)
        .hasMessageContaining("CHECK");
  }

  @Test
  void aReadersFailurePassesOnlyOnceTheBatchUnderWayHasEnded() {
    create("a BIGINT, b BIGINT");
    var failure = new IllegalStateException("unreadable");
    Consumer<Consumer<Object[]>> failing =
        sink -> {
          counting(125_001).accept(sink);
          throw failure;
        };

    assertThatThrownBy(() -> Appending.load(statements, "t", TWO_INTS, failing)).isSameAs(failure);

    assertThat(statements.integers("SELECT count(*) FROM t", 1)).containsExactly(125_001);
  }

  static Stream<Arguments> largeValues() {
    String digits = "12".repeat(500_000);
    return Stream.of(
        Arguments.of(Type.TEXT, digits),
        Arguments.of(Type.JSON, '"' + digits + '"'),
        Arguments.of(Type.BYTEA, "\\x" + digits),
        Arguments.of(Type.TEXT.array(), "{" + digits + "}"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("largeValues")
  void twoValuesOfAMegabyteFillABatch(Type type, String text) {
    var batch = new RowBatch(List.of(type));
    Object[] row = {Domain.of(type).parse(text)};

    batch.add(row);
    assertThat(batch.isFull()).isFalse();
    batch.add(row);
    assertThat(batch.isFull()).isTrue();
  }

  /** It gives the same array each time, as the readers of files do. */
  private static Consumer<Consumer<Object[]>> counting(int rows) {
    return sink -> {
      Object[] row = new Object[2];
      for (long number = 0; number < rows; number++) {
        row[0] = number;
        row[1] = number % 3 == 0 ? null : -number;
        sink.accept(row);
      }
    };
  }

  private static void create(String columns) {
    statements.execute("CREATE OR REPLACE TABLE t (" + columns + ")");
  }
}
