package dev.consort.engine.scalars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.functions.Functions;
import dev.consort.testing.PostgresCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Classes and cases mean one thing on every engine, whatever Unicode its platform knows. */
class UnicodeAgreementTest {
  private static final Expr TEXT = new Expr.Field(0, 0, Type.TEXT);
  private static final List<String> PATTERNS =
      List.of(
          "\\w",
          "\\S",
          "\\d",
          "[[:upper:]]",
          "[^[:lower:]-]",
          "[[:punct:]\\s]",
          "(?i)[a-zσǆ\\]]",
          "(?i)[^k]");

  @ParameterizedTest
  @CsvSource({
    "'\u00A0', \\s, false", "'\u2003', \\s, true", "٣, \\w, true", "٣, \\d, false", "ा, \\w, true",
    "_, \\W, false", "É, (?i)é, true", "\u212A, (?i)k, false", "-, [\\w-], true", "], []\\d], true",
    "B, (?i)[^a-c], false", "$, [[:punct:]], true"
  })
  void disputedCharactersHaveOneMeaning(String text, String pattern, boolean matches) {
    assertThat(Evaluator.constant(Functions.call("~", Expr.of(text), Expr.of(pattern))))
        .isEqualTo(matches);
  }

  @Test
  void everyEngineAgreesWithTheEvaluator() throws SQLException {
    var softly = new SoftAssertions();
    try (Connection postgres = PostgresCluster.shared().connect("postgres");
        Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      // One letter among plain ones takes an engine's own function wherever that is trusted.
      List<String> letters =
          codePoints()
              .filter(
                  letter ->
                      letter < 0x530
                          || letter / 0x100 == 0x1E
                          || (letter % 4 == 0 && hasCase(letter))
                          || letter % 0x101 == 0)
              .mapToObj(letter -> "%1$ca%1$c%1$c".formatted(letter))
              .toList();
      List<String> everything = runs(codePoints().toArray());
      for (ScalarSql sql :
          List.of(new DuckDbScalars(), new PostgresScalars("public", letters(postgres)))) {
        Connection connection = sql instanceof DuckDbScalars ? duckdb : postgres;
        for (String function : List.of("lower", "upper", "initcap")) {
          compare(softly, connection, sql, Functions.call(function, TEXT), letters);
        }
        for (String pattern : PATTERNS) {
          Expr removal =
              Functions.call("regexp_replace", TEXT, Expr.of(pattern), Expr.of(""), Expr.of("g"));
          compare(softly, connection, sql, removal, everything);
        }
      }
      var withoutLocale = new PostgresScalars("public", "\"default\"");
      compare(softly, postgres, withoutLocale, Functions.call("upper", TEXT), List.of("aé", "ßσς"));
    }
    softly.assertAll();
  }

  /** The collation that the engine would choose. */
  private static String letters(Connection postgres) throws SQLException {
    return postgres.getMetaData().getDatabaseMajorVersion() >= 17 ? "pg_c_utf8" : "\"C.utf8\"";
  }

  private static boolean hasCase(int letter) {
    return Character.isLowerCase(letter) || Character.isUpperCase(letter) || letter / 0x100 == 0xA7;
  }

  /** All of the first plane but the middle of its long runs, and a sample of the second. */
  private static IntStream codePoints() {
    return IntStream.range(1, 0x20000)
        .filter(letter -> Character.getType(letter) != Character.SURROGATE)
        .filter(letter -> letter < 0x3400 || letter / 0x1000 == 0xA || letter % 16 == 0);
  }

  private static List<String> runs(int[] letters) {
    return IntStream.iterate(0, at -> at < letters.length, at -> at + 64)
        .mapToObj(at -> new String(letters, at, Math.min(64, letters.length - at)))
        .toList();
  }

  private static void compare(
      SoftAssertions softly, Connection connection, ScalarSql sql, Expr call, List<String> texts)
      throws SQLException {
    Scalar<String> expected = Evaluator.compile(call, field -> text -> text);
    String collation = sql instanceof PostgresScalars ? " COLLATE \"C\"" : "";
    String query =
        "SELECT a0.c0, %s FROM (SELECT unnest(string_to_array(?, '<>'))%s AS c0) a0"
            .formatted(sql.render(call), collation);
    List<String> differing = new ArrayList<>();
    int count = 0;
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, String.join("<>", texts));
      try (ResultSet rows = statement.executeQuery()) {
        for (; rows.next(); count++) {
          if (!rows.getString(2).equals(expected.of(rows.getString(1)))) {
            differing.add(Integer.toHexString(rows.getString(1).codePointAt(0)));
          }
        }
      }
    }
    softly.assertThat(count).isEqualTo(texts.size());
    softly.assertThat(differing).as("%s on %s", call, sql.getClass().getSimpleName()).isEmpty();
  }
}
