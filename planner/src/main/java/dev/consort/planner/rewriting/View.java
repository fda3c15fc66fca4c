package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Atoms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** An equation: the first columns of the rows that an atom reads equal a sum of terms. */
public record View(Atom.Scan scan, List<Term> terms) {
  /** A view of a node's input, if its table gives that back. A set's tallies count the copies. */
  public static Optional<View> of(Node node, Table table, List<Term> input) {
    if (node instanceof Node.Distinct) {
      return Optional.of(new View(Atom.weighted(table), input));
    }
    return node instanceof Node.Bag || node instanceof Node.Window
        ? Optional.of(new View(Atom.scan(table), input))
        : Optional.empty();
  }

  /** A term that scans this view, with one of the view's terms in the place of that atom. */
  static Term inline(Term term, int atom, Term definition) {
    int offset = term.atoms().size();
    Term moved = definition.mapExpressions(expr -> Atoms.renumbered(expr, index -> index + offset));
    List<Atom> atoms = new ArrayList<>();
    for (Atom own : term.atoms()) {
      // The view's values are known not to fail, and an atom's expressions must not look as if.
      atoms.add(own.mapExpressions(expr -> substitute(expr, atom, moved, Expr::attempted)));
    }
    atoms.addAll(moved.atoms());
    Term joined =
        Term.of(
            atoms,
            term.conditions().stream()
                .map(expr -> substitute(expr, atom, moved, value -> value))
                .toList(),
            term.head().stream()
                .map(expr -> substitute(expr, atom, moved, value -> value))
                .toList());
    List<Integer> order =
        IntStream.concat(
                IntStream.range(offset, atoms.size()),
                IntStream.range(0, offset).filter(index -> index != atom))
            .boxed()
            .toList();
    return Atoms.keeping(joined.where(moved.conditions()), order)
        .times(term.coefficient() * definition.coefficient());
  }

  private static Expr substitute(Expr expr, int atom, Term definition, UnaryOperator<Expr> wrap) {
    return expr.substitute(
        field -> field.atom() == atom ? wrap.apply(definition.head().get(field.column())) : field);
  }
}
