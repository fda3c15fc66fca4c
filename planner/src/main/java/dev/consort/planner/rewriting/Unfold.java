package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a view's definition in the place of its rows.
 *
 * <pre>
 * view     v(X) = a(X) + b(X)
 * before   v(X), c(X)
 * after    a(X), c(X) + b(X), c(X)
 * </pre>
 *
 * A set equals its definition only when it is read with its counts.
 */
record Unfold(Library library) implements Move {
  @Override
  public List<Sum> apply(Sum sum, Shape shape) {
    List<Sum> results = new ArrayList<>();
    Term term = shape.term();
    for (int atom : Atoms.where(term, Atom.Scan.class::isInstance)) {
      Atom.Scan scan = (Atom.Scan) term.atoms().get(atom);
      for (View view : library.stock().viewsIn(scan.table())) {
        if (view.scan().equals(scan) && givesAllThatIsRead(view, term, atom)) {
          List<Term> unfolded =
              view.terms().stream().map(each -> View.inline(term, atom, each)).toList();
          results.add(sum.replacing(shape, library.shapes().sum(unfolded)));
        }
      }
    }
    return results;
  }

  /** A window's results are no part of its input. */
  private static boolean givesAllThatIsRead(View view, Term term, int atom) {
    return term.expressions()
        .flatMap(Expr::fields)
        .filter(field -> field.atom() == atom)
        .allMatch(
            field -> view.terms().stream().allMatch(each -> field.column() < each.head().size()));
  }
}
