package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Conditions;
import dev.consort.planner.equivalence.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A term said again over a view: {@code term = folded + remainder}.
 *
 * @param folded scans the view as its atom 0
 * @param remainder takes away what the view's other terms add, and adds what its conditions leave
 *     out
 */
public record Overlap(Term folded, List<Term> remainder) {
  /** A view of more terms than this would put too many in a remainder. */
  private static final int MOST_TERMS = 32;

  public static List<Overlap> of(Shape shape, View view, Library library) {
    List<Overlap> overlaps = new ArrayList<>();
    for (int index = 0; index < view.terms().size() && view.terms().size() <= MOST_TERMS; index++) {
      List<Term> others = new ArrayList<>(view.terms());
      Term pattern = library.shapes().simplified(others.remove(index));
      if (pattern.coefficient() == 1 && !pattern.atoms().isEmpty()) {
        for (Embedding embedding : Embedding.all(pattern, shape)) {
          of(shape, embedding, view.scan(), others, library).ifPresent(overlaps::add);
        }
      }
    }
    return overlaps;
  }

  private static Optional<Overlap> of(
      Shape shape, Embedding embedding, Atom.Scan view, List<Term> others, Library library) {
    List<Expr> stricter =
        Conditions.of(embedding.placed().conditions()).list().stream()
            .filter(condition -> !shape.conditions().imply(condition))
            .toList();
    if (!embedding.liesWithin(shape.term())
        || stricter.stream().anyMatch(Expr::canFail)
        || shape.conditions().and(stricter).neverHold()) {
      return Optional.empty();
    }
    return new Exposure(shape, embedding, view)
        .fold(library.stock()::isKey)
        .map(
            folded -> {
              List<Term> remainder = new ArrayList<>(Cancel.unless(shape.term(), stricter));
              others.forEach(other -> remainder.add(View.inline(folded, 0, other).times(-1)));
              return new Overlap(folded, remainder);
            });
  }
}
