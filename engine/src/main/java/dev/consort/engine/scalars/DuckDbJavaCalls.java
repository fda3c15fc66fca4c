package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.PackedExpressions;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.OrderKeys;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.algebra.values.ValueFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Leaves to the {@link Evaluator} what DuckDB has no means for, such as {@code jsonb} or the scales
 * of {@code numeric}. In SQL that is {@code consort_evaluate('…', a, b)}: the packed expression,
 * and then its fields. Values cross as texts, and finite dates and times come as counts from 1970.
 */
public final class DuckDbJavaCalls {
  private static final String EVALUATE = "consort_evaluate";
  private static final String ORDER_KEY = "consort_order_key";
  private static final int MOST_KEPT = 1000;

  private static final Map<String, Scalar<@Nullable String[]>> COMPILED = new ConcurrentHashMap<>();

  private DuckDbJavaCalls() {}

  /**
   * Makes the functions known to a database, in the transactions that begin later. A process's
   * readers of one file share a catalog, in which two of these at once would conflict.
   */
  public static synchronized void register(Connection database) throws SQLException {
    register(
        database,
        EVALUATE,
        (input, output) -> forEachRow(input, output, DuckDbJavaCalls::compiled));
    register(
        database,
        ORDER_KEY,
        (input, output) -> forEachRow(input, output, DuckDbJavaCalls::orderKey));
  }

  private static void register(Connection database, String name, DuckDBScalarFunction function)
      throws SQLException {
    try (var builder = DuckDBFunctions.scalarFunction();
        var text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
      builder
          .withName(name)
          .withVarArgs(text)
          .withReturnType(text)
          .withVectorizedFunction(function)
          .register(database);
    }
  }

  /** The SQL for {@link OrderKeys#withText}. */
  static String orderKeySql(String value, Type type) {
    return "%s('%s', %s)".formatted(ORDER_KEY, type.encoded(), value);
  }

  /**
   * The SQL for a call.
   *
   * @param isInJava whether a part of it is evaluated along with it, and not passed in
   */
  static String sql(Expr.Call call, Predicate<Expr.Call> isInJava, ScalarSql sql) {
    List<Expr> inputs = new ArrayList<>();
    var text = new StringJoiner(", ", EVALUATE + "(", ")");
    text.add("'" + PackedExpressions.pack(over(inputs, call, isInJava)) + "'");
    inputs.forEach(input -> text.add(sql.fill(sent(input.type()), List.of(sql.render(input)))));
    return "CAST(" + text + " AS " + sql.type(call.type()) + ")";
  }

  private static Expr over(List<Expr> inputs, Expr part, Predicate<Expr.Call> isInJava) {
    if (part instanceof Expr.Literal) {
      return part;
    } else if (part instanceof Expr.Call call && isInJava.test(call)) {
      return new Expr.Call(
          call.function(),
          call.arguments().stream().map(each -> over(inputs, each, isInJava)).toList(),
          call.type());
    } else if (!inputs.contains(part)) {
      inputs.add(part);
    }
    return new Expr.Field(0, inputs.indexOf(part), part.type());
  }

  /** A template for the text that a value crosses as. */
  private static String sent(Type type) {
    String count = type.equals(Type.DATE) ? "@0 - DATE '1970-01-01'" : "epoch_us(@0)";
    return type.isMoment()
        ? "CASE WHEN isfinite(@0) THEN CAST(" + count + " AS TEXT) ELSE CAST(@0 AS TEXT) END"
        : "CAST(@0 AS TEXT)";
  }

  private static java.util.function.Function<String, Object> reader(Type type) {
    Domain domain = Domain.of(type);
    if (!type.isMoment()) {
      return type.equals(Type.INT) ? Long::valueOf : domain::restore;
    }
    LongFunction<Object> finite =
        domain instanceof InstantDomain instants
            ? count -> instants.fromUtc(TimestampDomain.ofMicroseconds(count))
            : type.equals(Type.DATE) ? LocalDate::ofEpochDay : TimestampDomain::ofMicroseconds;
    return text ->
        Infinite.named(text) == null ? finite.apply(Long.parseLong(text)) : domain.parse(text);
  }

  private static java.util.function.Function<Object, Object> writer(Type type) {
    Domain domain = Domain.of(type);
    return type.isMoment()
        ? value -> DuckDbScalars.withOwnEra(domain.exactText(value))
        : domain::exactText;
  }

  private static Scalar<@Nullable String[]> compiled(String packed) {
    if (COMPILED.size() > MOST_KEPT) {
      COMPILED.clear();
    }
    return COMPILED.computeIfAbsent(packed, text -> compile(PackedExpressions.unpack(text)));
  }

  private static Scalar<@Nullable String[]> compile(Expr expression) {
    Scalar<@Nullable String[]> value =
        Evaluator.compile(
            expression,
            field -> {
              var reader = reader(field.type());
              return row -> {
                String text = row[field.column()];
                return text == null ? null : reader.apply(text);
              };
            });
    var writer = writer(expression.type());
    return row -> {
      Object result = value.of(row);
      return result == null ? null : writer.apply(result);
    };
  }

  private static Scalar<@Nullable String[]> orderKey(String encodedType) {
    Type type = Type.parse(encodedType);
    Domain domain = Domain.of(type);
    return row -> {
      String text = row[0];
      return text == null ? null : OrderKeys.withText(domain.restore(text), type);
    };
  }

  /** The first argument is a constant, which says what to do with the others. */
  private static void forEachRow(
      DuckDBDataChunkReader input,
      DuckDBWritableVector output,
      java.util.function.Function<String, Scalar<@Nullable String[]>> meaning) {
    if (input.rowCount() == 0) {
      return;
    }
    Scalar<@Nullable String[]> function = meaning.apply(input.vector(0).getString(0));
    DuckDBReadableVector[] vectors = new DuckDBReadableVector[(int) input.columnCount() - 1];
    Arrays.setAll(vectors, column -> input.vector(column + 1L));
    @Nullable String[] values = new String[vectors.length];
    @Nullable String[] results = new String[(int) input.rowCount()];
    for (int row = 0; row < results.length; row++) {
      for (int column = 0; column < vectors.length; column++) {
        values[column] = vectors[column].isNull(row) ? null : vectors[column].getString(row);
      }
      try {
        results[row] = Objects.toString(function.of(values), null);
      } catch (ConsortException failure) {
        throw ValueFailure.saying(Failures.markedText(failure.problems().get(0).message()));
      }
    }
    output.setStrings(0, results);
  }
}
