package dev.consort.planner.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EquivalenceTest {
  private static boolean equal(String one, String other) {
    return Equivalence.holds(Terms.of(one.split(" \\+ ", -1)), Terms.of(other.split(" \\+ ", -1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "X :- a(X, Y), b(Y, Z), !c(Z)            | P :- !c(R), b(Q, R), a(P, Q)",
        "X :- a(X, Y), a(Y, Z), a(Z, X)          | Q :- a(P, Q), a(R, P), a(Q, R)",
        "X :- a(X, Y), X < Y                     | X :- a(X, Y), Y > X",
        "X :- a(X, Y), X <= Y, X != Y            | X :- a(X, Y), X < Y",
        "X :- a(X, Y), X <= Y, Y <= X            | Y :- a(Y, Y)",
        "X :- a(X, Y), X < Y, Y < 5, X < 9       | X :- a(X, Y), X < Y, Y <= 4",
        "Y :- a(X, Y), b(Y, _), Y = 3            | 3 :- a(X, 3), b(3, _)",
        "X :- a(X, Y), Y > 2, Y is not null      | X :- a(X, Y), Y > 2",
        "X :- a(X, Y), Y = Y                     | X :- a(X, Y), Y is not null",
        "X :- a(X, _) + X :- b(X, _)             | X :- b(X, _) + X :- a(X, _)",
        "X :- a(X, _) + X :- b(X, Y), Y < 2, Y > 1 | X :- a(X, _)",
        "X :- a(X, Y), X != Y                    | X :- a(X, Y), X < Y + X :- a(X, Y), Y < X",
        "X :- a(X, Y), X <= Y                    | X :- a(X, X) + X :- a(X, Y), X < Y",
        "X :- a(X, _) | X :- a(X, _), X < 5 + X :- a(X, _), X >= 5 + X :- a(X, _), X is null"
      })
  void holdsFor(String one, String other) {
    assertThat(equal(one, other)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "X :- a(X, _)                   | X :- a(X, _), X < 5 + X :- a(X, _), X >= 5",
        "X :- a(X, Y), Y = Y            | X :- a(X, _)",
        "X :- a(X, _), a(X, _)          | X :- a(X, _)",
        "X :- a(X, _) + X :- a(X, _)    | X :- a(X, _)",
        "X :- a*(X, _)                  | X :- a(X, _)",
        "X :- a(X, Y), a(Y, _)          | X :- a(X, Y), a(_, Y)",
        "X :- a(X, Y), X <= Y           | X :- a(X, Y), X < Y",
        "X :- a(X, Y), !b(X)            | X :- a(X, Y), !b(Y)",
        "X :- a(X, Y), 1/Y < 2, 1/Y > 3 | X :- a(X, Y), Y < 2, Y > 3"
      })
  void failsFor(String one, String other) {
    assertThat(equal(one, other)).isFalse();
  }

  @Test
  void everyOrderOfAtomsHasOneShape() {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      List<String> body = new ArrayList<>();
      for (int atom = 0; atom < 6; atom++) {
        body.add(
            "%s(V%d, V%d)".formatted(random.nextInt(4) == 0 ? "a" : "b", atom, random.nextInt(6)));
      }
      for (String test : List.of("<", "<=", "!=")) {
        body.add(
            "V%d %s %s%d"
                .formatted(
                    random.nextInt(3),
                    test,
                    random.nextBoolean() ? "V" : "",
                    3 + random.nextInt(3)));
      }
      String written = "V0 :- " + String.join(", ", body);
      Collections.shuffle(body, random);
      Shapes shapes = new Shapes();
      assertThat(shapes.sum(Terms.of("V0 :- " + String.join(", ", body))))
          .as(written)
          .isEqualTo(shapes.sum(Terms.of(written)));
    }
  }

  /** Every assignment of a few values and null to three columns is tried. */
  @Test
  void aNormalFormKeepsTheSameRows() {
    Random random = new Random(2);
    List<String> tests = List.of("<", "<=", "!=", "=", ">");
    for (int trial = 0; trial < 2000; trial++) {
      StringBuilder text = new StringBuilder("V0 :- a(V0, V1, V2)");
      for (int count = 1 + random.nextInt(4); count > 0; count--) {
        text.append(", V" + random.nextInt(3) + " ");
        text.append(
            random.nextInt(8) == 0
                ? random.nextBoolean() ? "is null" : "is not null"
                : tests.get(random.nextInt(5))
                    + (random.nextBoolean() ? " V" : " ")
                    + random.nextInt(3));
      }
      List<Expr> written = Terms.of(text.toString()).get(0).conditions();
      List<Expr> normal = Conditions.of(written).list();
      for (int row = 0; row < 6 * 6 * 6; row++) {
        Long[] values =
            Stream.of(row % 6, row / 6 % 6, row / 36)
                .map(value -> value == 5 ? null : Long.valueOf(value - 1L))
                .toArray(Long[]::new);
        if (hold(normal, values) != hold(written, values)) {
          throw new AssertionError(
              text + " differs from " + normal + " for " + Arrays.toString(values));
        }
      }
    }
  }

  private static boolean hold(List<Expr> conditions, Long[] row) {
    return conditions.stream()
        .allMatch(condition -> condition instanceof Expr.Call call && holds(call, row));
  }

  private static boolean holds(Expr.Call call, Long[] row) {
    List<Long> sides = new ArrayList<>();
    call.arguments()
        .forEach(
            side ->
                sides.add(
                    side instanceof Expr.Field field
                        ? row[field.column()]
                        : (Long) ((Expr.Literal) side).value()));
    if (sides.size() == 1 || sides.contains(null)) {
      return call.function() == (sides.contains(null) ? Function.IS_NULL : Function.IS_NOT_NULL);
    }
    int sign = sides.get(0).compareTo(sides.get(1));
    return switch (call.function()) {
      case LESS -> sign < 0;
      case LESS_OR_EQUAL -> sign <= 0;
      case GREATER -> sign > 0;
      case EQUAL -> sign == 0;
      default -> sign != 0;
    };
  }
}
