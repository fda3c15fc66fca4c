package dev.consort.engine.scalars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.testing.PostgresCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Whatever random pattern is not refused extracts and replaces alike on both databases and in Java.
 */
class RandomPatternsTest {
  private static final int PATTERNS = Integer.getInteger("patterns", 200);
  private static final Expr TEXT = new Expr.Field(0, 0, Type.TEXT);
  private static final List<String> QUANTIFIERS =
      List.of("*", "+", "?", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{1,1}?");

  private final Random random = new Random(2);

  @Test
  void enginesAgreeOnEveryShortText() throws SQLException {
    SoftAssertions softly = new SoftAssertions();
    int accepted = 0;
    try (Connection postgres = PostgresCluster.shared().connect("postgres");
        Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement server = postgres.createStatement();
        Statement embedded = duckdb.createStatement()) {
      server.execute(everyShortText());
      embedded.execute(everyShortText());
      for (int count = 0; count < PATTERNS; count++) {
        String pattern = choice(2);
        List<Expr> calls = calls(pattern);
        if (!calls.isEmpty()) {
          accepted++;
          List<String> results = results(embedded, new DuckDbScalars(), calls);
          List<String> expected = results(server, new PostgresScalars("public", "\"C\""), calls);
          softly
              .assertThat(
                  results.stream().filter(each -> !expected.contains(each)).limit(1).toList())
              .as(pattern)
              .isEmpty();
          softly.assertThat(inJava(calls)).as(pattern + " in Java").isEqualTo(expected);
        }
      }
    }
    softly.assertAll();
    assertThat(accepted).isBetween(PATTERNS / 2, PATTERNS - 1);
  }

  private static List<String> inJava(List<Expr> calls) {
    List<Scalar<String>> compiled =
        calls.stream().map(call -> Evaluator.<String>compile(call, field -> text -> text)).toList();
    return shortTexts().stream()
        .map(
            text ->
                text
                    + compiled.stream()
                        .map(call -> "," + call.of(text))
                        .collect(Collectors.joining()))
        .toList();
  }

  private static List<String> shortTexts() {
    List<String> texts = new ArrayList<>(List.of(""));
    for (int index = 0; texts.get(index).length() < 5; index++) {
      for (String letter : List.of("a", "b", "c")) {
        texts.add(texts.get(index) + letter);
      }
    }
    return texts;
  }

  private static String everyShortText() {
    return "CREATE TEMP TABLE a0 AS SELECT * FROM (VALUES ('%s')) texts(c0)"
        .formatted(String.join("'), ('", shortTexts()));
  }

  private static List<Expr> calls(String pattern) {
    List<Expr> calls = new ArrayList<>();
    for (int group = 0; group < 3; group++) {
      attempt(calls, "extract", TEXT, Expr.of(pattern), Expr.of(group));
    }
    for (String replacement : List.of("", "<\\&>", "<\\1>")) {
      attempt(calls, "regexp_replace", TEXT, Expr.of(pattern), Expr.of(replacement), Expr.of("g"));
    }
    return calls;
  }

  private static void attempt(List<Expr> calls, String function, Expr... arguments) {
    try {
      calls.add(Functions.call(function, arguments));
    } catch (MismatchException refused) {
      // Only what is accepted has to agree.
    }
  }

  private static List<String> results(Statement statement, ScalarSql sql, List<Expr> calls)
      throws SQLException {
    String values =
        calls.stream()
            .map(call -> "coalesce(" + sql.render(call) + ", 'null')")
            .collect(Collectors.joining(", "));
    List<String> results = new ArrayList<>();
    try (ResultSet rows =
        statement.executeQuery("SELECT concat_ws(',', c0, " + values + ") FROM a0")) {
      while (rows.next()) {
        results.add(rows.getString(1));
      }
    }
    return results;
  }

  private String choice(int depth) {
    StringBuilder pattern = new StringBuilder(random.nextInt(8) == 0 ? "^" : "");
    int length = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(depth + 1);
    for (int items = length; items > 0; items--) {
      pattern.append(
          depth > 0 && random.nextInt(5) < 2
              ? pick(List.of("(", "(", "(?:")) + choice(depth - 1) + ")"
              : pick(List.of("a", "a", "b", "b", "c", ".", "[ab]", "[^a]")));
      pattern.append(random.nextInt(5) < 2 ? pick(QUANTIFIERS) : "");
    }
    pattern.append(random.nextInt(8) == 0 ? "$" : "");
    return pattern + (random.nextInt(5) == 0 ? "|" + choice(depth) : "");
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
