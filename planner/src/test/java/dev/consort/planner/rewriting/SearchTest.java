package dev.consort.planner.rewriting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SearchTest {
  private final Shelf shelf = new Shelf();
  private final List<Sum> visited = new ArrayList<>();

  private Search.Result search(Budget budget, String... terms) {
    return new Search(
            shelf.library, flow -> flow.millis() + flow.rows() / 1000, sum -> true, visited::add)
        .from(List.of(shelf.sum(terms)), budget);
  }

  @Test
  void stringsMovesTogether() {
    shelf.bag("old", "X, Y :- big(X, Y), big2(Y, _)");
    Search.Result result =
        search(
            Budget.ofSteps(10), "X :- big(X, Y), big2(Y, _), Y < 9", "-X :- big(X, Y), big2(Y, _)");
    assertThat(result.best().orElseThrow().sum().terms())
        .flatMap(Term::atoms)
        .containsOnly(Atom.scan("old"));
  }

  @Test
  void stopsOnceEverythingCancels() {
    shelf.bag("v", "X :- big(X, _)");
    assertThat(search(Budget.DEFAULT, "X :- v(X)", "-X :- big(X, _)").stop())
        .isEqualTo(Stop.NOTHING_TO_COMPUTE);
  }

  @Test
  void stopsWhenNoMoveApplies() {
    assertThat(search(Budget.DEFAULT, "X :- big(X, _)").stop()).isEqualTo(Stop.EXHAUSTED);
  }

  @Test
  void aBudgetEndsASearchThatCouldGoOn() {
    IntStream.range(0, 6)
        .forEach(
            view ->
                shelf.bag("v" + view, "X :- big(X, Y), Y < " + view, "X :- big2(X, " + view + ")"));
    Search.Result result = search(Budget.ofSteps(7), "X :- big(X, _)");
    assertThat(List.of(result.stop(), result.steps(), result.plans()))
        .containsExactly(Stop.STEPS, 7, visited.size());
    List<Sum> first = List.copyOf(visited);
    visited.clear();
    search(Budget.ofSteps(7), "X :- big(X, _)");
    assertThat(visited).isEqualTo(first);
    assertThat(search(new Budget(9, 1, 100, 0), "X :- big(X, _)").stop()).isEqualTo(Stop.TIME);
    assertThat(search(new Budget(3, 3, 100, Double.POSITIVE_INFINITY), "X :- big(X, _)").stop())
        .isEqualTo(Stop.NO_GAIN);
  }
}
