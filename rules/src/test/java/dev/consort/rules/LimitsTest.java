package dev.consort.rules;

import static dev.consort.rules.Programs.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.Problem;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final String DECLARED = "source s(a: int). relation r(a: int).\n";

  private static void assertOverLimit(String rule, String message) {
    assertThat(problems(DECLARED + rule + "\nr(1)."))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.category()).isEqualTo(Problem.Category.LIMIT);
              assertThat(problem.message()).contains(message);
            });
  }

  @Test
  void deepAndLongInputIsRefused() {
    assertOverLimit("r(" + "(".repeat(50_000) + "1" + ")".repeat(50_000) + ").", "100 levels");
    assertOverLimit("r(" + "-".repeat(50_000) + "1).", "100 levels");
    assertOverLimit("r(1" + "+1".repeat(5000) + ").", "100 levels");
    assertOverLimit("r(1" + "+1".repeat(50_000) + ").", "20000 names, values and signs");
    assertOverLimit("r(A) :- s(A)" + ", s(A)".repeat(200) + ".", "200 heads and premises");
    assertOverLimit("r(1) :- s(A)" + ", P in split(to_text(A), \"\")".repeat(9) + ".", "8 splits");
  }

  @Test
  void assignmentsCannotDoubleAnExpressionWithoutEnd() {
    String doublings =
        IntStream.range(0, 60)
            .mapToObj(i -> ", X%d = X%d + X%d".formatted(i + 1, i, i))
            .collect(Collectors.joining());
    assertOverLimit("r(X60) :- s(X0)" + doublings + ".", "2000 parts");
  }

  @Test
  void aHundredThousandFactsCompile() {
    String facts =
        IntStream.range(0, 100_000)
            .mapToObj(i -> "f(" + i + ", \"name " + i + "\", 1.5).\n")
            .collect(Collectors.joining());
    assertThat(
            Programs.compile("relation f(a: int, b: text, c: float).", facts)
                .facts()
                .get("f#facts"))
        .hasSize(100_000)
        .endsWith(List.of(99_999L, "name 99999", 1.5));
  }

  @Test
  void onlyTheFirstHundredProblemsAreShown() {
    for (String mistake : List.of("r(1)\n", "nope(1).\n")) {
      List<Problem> problems = problems(DECLARED + mistake.repeat(5000));
      assertThat(problems).hasSize(100);
      assertThat(problems.get(99).toString()).contains("more problems follow");
    }
  }

  @Test
  void damagedProgramsGiveProblemsWithPlacesAndNeverCrash() {
    String[] words =
        """
        source s ( a : int , b : text ) from "f" with ( null = "" ) by bob .
        relation r ( a : decimal ( 9 , 2 ) , b : text ) . r ( 1.5 , unknown ( "u" ) ) .
        [ l ] exists U : r ( A , U ) :- s ( A , b : B ) , ! s ( - A * 2 , _ ) , C = B || null ,
        P in split ( substr ( C , 1 , A ) , "," ) , P is not null , matches ( P , "x" ) , A >= 1e3 .
        assert empty r ."""
            .split("\\s+", -1);
    assertThat(problems(String.join(" ", words))).isEmpty();
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      String[] damaged = words.clone();
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        damaged[random.nextInt(words.length)] =
            random.nextInt(4) == 0 ? "" : words[random.nextInt(words.length)];
      }
      String text = String.join(" ", damaged);
      assertThat(problems(text)).as(text).allMatch(problem -> problem.place().column() > 0);
    }
  }
}
