package dev.consort.planner.rewriting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Atom;
import dev.consort.planner.equivalence.Sum;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each move alone, where it fires and where it must decline. */
class MovesTest {
  private final Shelf shelf = new Shelf();

  private static Move cancel(Library library) {
    return new Opposites(new Cancel(library.shapes(), table -> true));
  }

  private static Move factor(Library library) {
    return new Opposites(new Factor(library));
  }

  @Test
  void unfoldGivesATermPerTermOfTheView() {
    shelf.bag("v", "X :- a(X, _)", "Y :- b(_, Y), Y < 3");
    assertThat(shelf.apply(Unfold::new, "-X :- v(X), c(X)"))
        .containsExactly(shelf.sum("-X :- a(X, _), c(X)", "-X :- b(_, X), c(X), X < 3"));
  }

  @Test
  void unfoldNeedsTheCountsOfASet() {
    shelf.set("s", "X :- a(X, _)");
    assertThat(shelf.apply(Unfold::new, "X :- s*(X)")).containsExactly(shelf.sum("X :- a(X, _)"));
    assertThat(shelf.apply(Unfold::new, "X :- s(X)")).isEmpty();
    assertThat(shelf.apply(Unfold::new, "X :- c(X), !s(X)")).isEmpty();
  }

  @Test
  void foldKeepsWhatTheViewDoesNotCover() {
    shelf.bag("v", "X, Z :- a(X, Y), b(Y, Z), X < 9");
    assertThat(shelf.apply(Fold::new, "X :- c(Z), b(Y, Z), a(X, Y), X < 5, !d(X)"))
        .containsExactly(shelf.sum("X :- v(X, Z), c(Z), X < 5, !d(X)"));
  }

  @Test
  void foldReadsASetWithItsCounts() {
    shelf.set("s", "X :- a(X, _)");
    assertThat(shelf.apply(Fold::new, "X :- a(X, _), c(X)"))
        .containsExactly(shelf.sum("X :- s*(X), c(X)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Y :- a(X, Y), b(Y, Z), !n(X)",
        "X :- a(X, Y), b(Y, Z), !n(X), Y < 5",
        "X :- a(X, Y), b(Y, Z), !n(X), c(Y)",
        "X :- a(X, Y), b(Y, Y), !n(X)",
        "X :- a(X, _), b(_, Z), !n(X)",
        "X :- a(X, Y), b(Y, Z)",
        "X :- a(X, Y), b(Y, Z), !n(Z)"
      })
  void foldAndAugmentDeclineWhereTheViewHidesAColumnOrJoinsOtherwise(String term) {
    shelf.bag("v", "X, Z :- a(X, Y), b(Y, Z), !n(X)");
    assertThat(shelf.apply(Fold::new, term)).isEmpty();
    assertThat(shelf.apply(Augment::new, term)).isEmpty();
  }

  @Test
  void foldDeclinesAViewThatHasLostTheNulls() {
    shelf.bag("v", "X :- a(X, Y), Y = Y");
    assertThat(shelf.apply(Fold::new, "X :- a(X, _)")).isEmpty();
    assertThat(shelf.apply(Augment::new, "X :- a(X, _)"))
        .containsExactly(shelf.sum("X :- v(X)", "X :- a(X, Y), Y is null"));
  }

  @Test
  void foldJoinsAnAtomAgainOnlyByAKey() {
    String term = "X, Z :- a(X, Y), full(Y, Z)";
    assertThat(new Shelf().bag("v", "X, Y :- a(X, Y), full(Y, _)").apply(Fold::new, term))
        .isEmpty();
    shelf.bag("v", "X, Y :- a(X, Y), full(Y, _)").key("full", 0);
    assertThat(shelf.apply(Fold::new, term))
        .singleElement()
        .satisfies(
            sum ->
                assertThat(sum.terms().get(0).atoms())
                    .containsExactly(Atom.scan("full"), Atom.scan("v")));
  }

  @Test
  void augmentMakesUpForWhatAViewAddsAndLeavesOut() {
    shelf.bag("v", "X :- a(X), X < 5", "X :- b(X)");
    assertThat(shelf.apply(Fold::new, "X :- a(X)")).isEmpty();
    assertThat(shelf.apply(Augment::new, "X :- a(X)"))
        .containsExactly(
            shelf.sum("X :- v(X)", "X :- a(X), X >= 5", "X :- a(X), X is null", "-X :- b(X)"));
  }

  @Test
  void augmentDeclinesAConditionThatCanFail() {
    shelf.bag("v", "X :- a(X), 10/X > 1");
    assertThat(shelf.apply(Augment::new, "X :- a(X)")).isEmpty();
  }

  @Test
  void cancelLeavesTheRowsBetweenTwoConditions() {
    assertThat(shelf.apply(MovesTest::cancel, "X :- a(X, Y), Y < 5", "-X :- a(X, Y), Y < 8"))
        .containsExactly(shelf.sum("-X :- a(X, Y), Y >= 5, Y < 8"));
  }

  @Test
  void cancelRemembersNullsWhereThereCanBeAny() {
    assertThat(shelf.apply(MovesTest::cancel, "X :- a(X, _)", "-X :- a(X, Y), Y < 8"))
        .containsExactly(shelf.sum("X :- a(X, Y), Y >= 8", "X :- a(X, Y), Y is null"));
    assertThat(shelf.apply(MovesTest::cancel, "X :- full(X, _)", "-X :- full(X, Y), Y < 8"))
        .containsExactly(shelf.sum("X :- full(X, Y), Y >= 8"));
  }

  @Test
  void cancelTurnsANegationIntoAJoin() {
    assertThat(shelf.apply(MovesTest::cancel, "X :- a(X), !b(X)", "-X :- a(X)"))
        .containsExactly(shelf.sum("-X :- a(X), b(X)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X :- a(X, Y), Y < 8",
        "-Y :- a(X, Y), Y < 8",
        "-X :- a(X, Y), 1/Y < 8",
        "-X :- a(X, Y), b(Y)",
        "-X :- a*(X, _)"
      })
  void cancelDeclines(String other) {
    assertThat(shelf.apply(MovesTest::cancel, "X :- a(X, _)", other)).isEmpty();
  }

  @Test
  void factorNetsALookupAgainstAConstant() {
    List<Sum> results =
        shelf.apply(MovesTest::factor, "X :- big(X, M), name(M, 1)", "-X :- big(X, 12)");
    assertThat(results).hasSize(1);
    Rewriting rewriting = shelf.library.rewriting(results.get(0));
    assertThat(rewriting.terms())
        .singleElement()
        .satisfies(term -> assertThat(term.atoms()).hasSize(2).contains(Atom.scan("big")));
    assertThat(rewriting.helpers().values())
        .map(shelf.library.shapes()::sum)
        .containsExactly(shelf.sum("M :- name(M, 1)", "-12 :- "));
  }

  @Test
  void factorCountsPartnersWhenAJoinIsAdded() {
    Rewriting rewriting =
        shelf.library.rewriting(
            shelf.apply(MovesTest::factor, "X :- big(X, M), small(M)", "-X :- big(X, _)").get(0));
    assertThat(rewriting.helpers()).hasSize(2);
    assertThat(rewriting.terms())
        .map(
            term ->
                term.coefficient()
                    + " "
                    + term.atoms().stream().anyMatch(Atom.Absent.class::isInstance))
        .containsExactlyInAnyOrder("1 false", "-1 true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X :- big(X, M), small(N), M < N",
        "N :- big(X, M), small(M, N)",
        "X :- big(X, M), small(M, N), 1/N > 0"
      })
  void factorDeclines(String term) {
    assertThat(shelf.apply(MovesTest::factor, term, "-X :- big(X, _)")).isEmpty();
  }
}
