package dev.consort.algebra.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PatternOperationsTest {
  private static final String LONG_TEXT = "a".repeat(200_000);

  /** The pattern comes from a column. */
  private static Object test(String operator, String text, String pattern) {
    Expr call = Functions.call(operator, Expr.fields(0, List.of(Type.TEXT, Type.TEXT)));
    return Evaluator.<List<String>>compile(call, field -> row -> row.get(field.column()))
        .of(List.of(text, pattern));
  }

  @Test
  void patternsThatDefeatBacktrackingFinishOnLongTexts() {
    assertThat(test("~", LONG_TEXT, "^(a|aa)+b")).isEqualTo(false);
    assertThat(test("~", LONG_TEXT, "^(a|b)*$")).isEqualTo(true);
    assertThat(test("like", LONG_TEXT, "%a".repeat(50) + "%b%")).isEqualTo(false);
  }

  @Test
  void aPatternTooLargeToCompileIsAnError() {
    assertThat(test("~", "a".repeat(1000), "^(a{10}){100}b{0,255}$")).isEqualTo(true);
    assertThatThrownBy(() -> test("~", "a", "(((a{255}){255}b){255}){255}"))
        .hasMessage("invalid regular expression");
    assertThatThrownBy(() -> test("~", "a", "(".repeat(200_000) + ")".repeat(200_000)))
        .hasMessageContaining("too many nested");
  }

  @Test
  void likeAgreesWithARegularExpression() {
    var random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      String text = drawn(random, "a", "b", "😀");
      String pattern = drawn(random, "a", "b", "😀", "%", "%", "_");
      assertThat(test("like", text, pattern))
          .as("%s like %s", text, pattern)
          .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
    }
  }

  @Test
  void theTablesAreThoseOfUnicode13() {
    assumeTrue(Runtime.version().feature() == 17, "only Java 17 has that Unicode");
    assertThat(
            IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(
                    letter ->
                        Letters.lowerOf(letter) != Character.toLowerCase(letter)
                            || Letters.upperOf(letter) != Character.toUpperCase(letter)
                            || UnicodeTables.isAlphanumeric(letter)
                                != (Character.isAlphabetic(letter) || Character.isDigit(letter))))
        .isEmpty();
  }

  private static String drawn(Random random, String... letters) {
    return random
        .ints(random.nextInt(6), 0, letters.length)
        .mapToObj(index -> letters[index])
        .collect(Collectors.joining());
  }
}
