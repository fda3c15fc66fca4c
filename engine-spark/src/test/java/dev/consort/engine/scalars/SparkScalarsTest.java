package dev.consort.engine.scalars;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.values.Infinite;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Evaluates every call of calls.txt on every combination of edge values, on Spark and on
 * PostgreSQL. {@link ScalarSqlTest} holds the latter to the call as a person would write it there.
 */
class SparkScalarsTest {
  private static final Map<String, Variable> VARIABLES = Variable.all();

  /** Spark refuses the other types by name. */
  private static final Set<Type.Kind> KINDS =
      Set.of(
          Type.Kind.TEXT,
          Type.Kind.INT,
          Type.Kind.FLOAT,
          Type.Kind.DECIMAL,
          Type.Kind.BOOL,
          Type.Kind.DATE,
          Type.Kind.TIMESTAMP,
          Type.Kind.INTERVAL);

  @TempDir static Path folder;
  private static Engine postgres;
  private static Engine spark;
  private static Transaction onSpark;

  @BeforeAll
  static void connect() throws java.sql.SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    postgres = open(cluster.url(cluster.createDatabase()));
    spark = open(dev.consort.engine.spark.LocalSpark.url(folder));
    onSpark = spark.read();
    VARIABLES.values().stream()
        .filter(variable -> KINDS.contains(variable.type().kind()))
        .forEach(variable -> define(onSpark, variable));
  }

  @AfterAll
  static void disconnect() {
    if (onSpark != null) {
      onSpark.close();
      spark.close();
      postgres.close();
    }
  }

  /** The calls over the same variables share a query, since planning one is what takes time. */
  @TestFactory
  Stream<DynamicTest> everyCallMeansWhatItDoesInPostgres() {
    Map<List<Variable>, List<String>> lines =
        WrittenCall.lines("calls.txt").stream()
            .filter(SparkScalarsTest::hasOnlySparksTypes)
            .collect(
                Collectors.groupingBy(
                    line -> call(line).variables, LinkedHashMap::new, Collectors.toList()));
    return lines.values().stream()
        .map(some -> DynamicTest.dynamicTest(String.join(" ", some), () -> check(some)));
  }

  @Test
  void anInfiniteDateIsRefusedByName() {
    Expr computed = Functions.cast(Functions.call("lower", Expr.of("INFINITY")), Type.DATE);
    for (Expr value : List.of(Functions.cast(Expr.of("infinity"), Type.DATE), computed)) {
      assertThatThrownBy(
              () -> rows(onSpark, List.of(VARIABLES.get("b")), List.of(Expr.of(0), value)))
          .hasMessageContaining("infinite dates and timestamps are not supported on Spark");
    }
  }

  private static boolean hasOnlySparksTypes(String line) {
    return call(line).expression.parts().allMatch(part -> KINDS.contains(part.type().kind()));
  }

  private static void check(List<String> lines) {
    List<Variable> variables = call(lines.get(0)).variables;
    List<Expr> head = new ArrayList<>(List.of(identity(variables)));
    for (String line : lines) {
      Expr expression = call(line).expression;
      head.add(Expr.test(Function.EVALUATES, expression).attempted());
      head.add(shown(expression.attempted()));
    }
    List<List<Object>> expected = onPostgres(variables, rows -> rows(rows, variables, head));
    List<List<Object>> found = rows(onSpark, variables, head);
    assertThat(found).hasSameSizeAs(expected);
    List<String> differences = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      WrittenCall call = call(lines.get(index));
      Map<String, Long> failures = new TreeMap<>();
      for (int row = 0; row < expected.size(); row++) {
        long id = (Long) expected.get(row).get(0);
        List<Object> wanted = expected.get(row).subList(1 + 2 * index, 3 + 2 * index);
        List<Object> given = found.get(row).subList(1 + 2 * index, 3 + 2 * index);
        if (!wanted.equals(given) && !(call.approximate && areClose(wanted.get(1), given.get(1)))) {
          differences.add(
              lines.get(index)
                  + " with "
                  + call.describe((int) id)
                  + ": "
                  + given
                  + ", not "
                  + wanted);
        } else if (wanted.get(0) == null) {
          failures.putIfAbsent(
              onPostgres(variables, rows -> failure(rows, call, id)).replaceAll("\".*\"", ""), id);
        }
      }
      for (long id : failures.values()) {
        assertThat(failure(onSpark, call, id))
            .as("%s with %s", lines.get(index), call.describe((int) id))
            .isEqualTo(onPostgres(variables, rows -> failure(rows, call, id)));
      }
    }
    assertThat(differences.stream().limit(12)).isEmpty();
  }

  private static boolean areClose(Object wanted, Object given) {
    return wanted instanceof Double x
        && given instanceof Double y
        && Math.abs(x - y) <= 4 * Math.ulp(x);
  }

  private static String failure(Transaction transaction, WrittenCall call, long id) {
    Expr chosen = Expr.test(Function.EQUAL, identity(call.variables), Expr.of(id));
    Expr evaluates = Expr.test(Function.EVALUATES, call.expression);
    try {
      return ""
          + rows(
              transaction,
              call.variables,
              List.of(Expr.of(0), Expr.test(Function.CASE, chosen, evaluates, Expr.of(true))));
    } catch (ConsortException failure) {
      return failure.problems().get(0).category() + ": " + failure.getMessage();
    }
  }

  /** A failure ends a transaction there. */
  private static <T> T onPostgres(
      List<Variable> variables, java.util.function.Function<Transaction, T> work) {
    try (Transaction transaction = postgres.read()) {
      variables.forEach(variable -> define(transaction, variable));
      return work.apply(transaction);
    }
  }

  private static List<List<Object>> rows(
      Transaction transaction, List<Variable> variables, List<Expr> head) {
    List<Atom> atoms =
        variables.stream().<Atom>map(variable -> Atom.scan(table(variable))).toList();
    Term term = Term.of(atoms, List.of(), head);
    List<List<Object>> rows = new ArrayList<>();
    transaction.read(
        Query.copies(term.types(), List.of(term)), row -> rows.add(Arrays.asList(row.clone())));
    rows.sort(Comparator.comparing(row -> (Long) row.get(0)));
    return rows;
  }

  /** Its table holds each value, and then that value's digits of {@link WrittenCall#id}. */
  private static void define(Transaction transaction, Variable variable) {
    List<Term> terms = new ArrayList<>();
    for (String written : variable.values()) {
      boolean isTime =
          variable.type().isMoment() || Set.of("moment", "seconds").contains(variable.name());
      // Spark refuses an infinite time.
      String text = written != null && isTime && Infinite.named(written) != null ? null : written;
      Expr value =
          text == null
              ? Expr.nullOf(variable.type())
              : Functions.cast(Expr.of(text), variable.type());
      terms.add(Term.of(List.of(), List.of(), List.of(value, Expr.of(terms.size()))));
    }
    transaction.run(
        List.of(new Step.Compute(table(variable), Query.copies(terms.get(0).types(), terms))));
  }

  private static Expr identity(List<Variable> variables) {
    return IntStream.range(0, variables.size())
        .mapToObj(
            atom ->
                Functions.call(
                    "*",
                    Functions.call("%", new Expr.Field(atom, 1, Type.INT), Expr.of(100)),
                    Expr.of((long) Math.pow(100, atom))))
        .reduce((sum, next) -> Functions.call("+", sum, next))
        .orElseThrow();
  }

  private static Expr shown(Expr expression) {
    return expression.type().equals(Type.FLOAT)
        ? expression
        : Functions.cast(expression, Type.TEXT);
  }

  private static Table table(Variable variable) {
    return new Table(variable.name(), "values");
  }

  private static WrittenCall call(String line) {
    return new WrittenCall(line, VARIABLES);
  }

  private static Engine open(String url) {
    return Engines.open(new Engines.Address(url, "consort", folder, "local"));
  }
}
