package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.planner.costs.JoinCosts;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Conditions;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Shapes;
import dev.consort.planner.equivalence.Spellings;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes what two terms of opposite sign share out of their difference, so that what they do not
 * share cancels before it is joined.
 *
 * <pre>
 * before   big(X, M), name(M, "mouse") - big(X, 12)
 * after    big(X, M), helper(M)        with helper(M) = name(M, "mouse") - {12}
 * </pre>
 *
 * Where one term has nothing of its own, as when a join is added or dropped, only the keys that do
 * not have exactly one partner are left.
 *
 * <pre>
 * before   big(X, M), small(M) - big(X, M)
 * after    big(X, M), surplus(M) - big(X, M), !keys(M)
 * </pre>
 */
record Factor(Library library) implements Opposites.Difference {
  /** The share of their rows by which two lookups are expected to differ, at least. */
  private static final double EXPECTED_DIFFERENCE = 0.05;

  /**
   * What one term has beyond the shared part.
   *
   * @param keys for each shared field that it constrains, the value that it equates that with
   * @param rest its own atoms and conditions, in the numbering of the whole term
   */
  private record Residue(Map<Expr.Field, Expr> keys, List<Integer> atoms, Term rest) {
    boolean isEmpty() {
      return atoms.isEmpty() && keys.isEmpty() && rest.conditions().isEmpty();
    }
  }

  @Override
  public List<Sum> difference(Shape shape, Shape minus) {
    Term plus = shape.term();
    List<Integer> shared = Atoms.where(plus, atom -> isShared(atom, plus, minus.term()));
    if (shared.size() == plus.atoms().size()) {
      return List.of();
    }
    Term first = leading(plus, shared);
    int size = shared.size();
    List<Atom> atoms = first.atoms().subList(0, size);
    if (!atoms.stream()
        .flatMap(atom -> atom.expressions().stream())
        .allMatch(expr -> isWithin(expr, size))) {
      return List.of();
    }
    List<Expr> within =
        first.conditions().stream().filter(condition -> isWithin(condition, size)).toList();
    List<Sum> results = new ArrayList<>();
    for (Embedding embedding :
        Embedding.all(Term.of(atoms, within, List.of(Expr.of(true))), minus)) {
      if (embedding.liesWithin(minus.term())) {
        Term second = leading(minus.term(), embedding.places());
        List<Expr> common =
            within.stream().filter(Conditions.of(second.conditions())::imply).toList();
        if (second.atoms().subList(0, size).equals(atoms)) {
          factored(Term.of(atoms, common, first.head()), first, second).ifPresent(results::add);
        }
      }
    }
    return results;
  }

  /** Of several scans of one table, the first so many are shared. */
  private static boolean isShared(Atom atom, Term plus, Term minus) {
    return !(atom instanceof Atom.Scan)
        || Collections.frequency(plus.atoms(), atom) <= Collections.frequency(minus.atoms(), atom);
  }

  /** With some atoms first, so that their fields stand for those that they are equated with. */
  private static Term leading(Term term, List<Integer> first) {
    Term moved =
        Atoms.keeping(
            term,
            Stream.concat(first.stream(), IntStream.range(0, term.atoms().size()).boxed())
                .distinct()
                .toList());
    Conditions conditions = Conditions.of(moved.conditions());
    return moved.mapExpressions(conditions::rewrite).withConditions(conditions.list());
  }

  private Optional<Sum> factored(Term core, Term first, Term second) {
    int size = core.atoms().size();
    Residue plus = residue(core, first);
    Residue minus = residue(core, second);
    List<Expr> keys = List.copyOf(plus.keys().keySet());
    List<Integer> carried =
        IntStream.range(0, first.head().size())
            .filter(
                column ->
                    !isWithin(first.head().get(column), size)
                        || !first.head().get(column).equals(second.head().get(column)))
            .boxed()
            .toList();
    Optional<Term> added = lookup(plus, keys, carried, size);
    if (added.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> match = new ArrayList<>();
    keys.forEach(
        key ->
            match.add(
                Expr.test(Function.EQUAL, key, new Expr.Field(size, match.size(), key.type()))));
    if (minus.isEmpty() && carried.isEmpty()) {
      return againstOne(core, added.get(), match);
    }
    List<Expr> head = new ArrayList<>(core.head());
    carried.forEach(
        column ->
            head.set(
                column,
                new Expr.Field(
                    size, keys.size() + carried.indexOf(column), head.get(column).type())));
    return lookup(minus, keys, carried, size)
        .map(
            removed -> {
              Sum net = library.shapes().sum(List.of(added.get(), removed.times(-1)));
              SumEstimate flow = library.flow(net);
              double rows =
                  Math.max(
                      Math.abs(flow.gained() - flow.lost()), EXPECTED_DIFFERENCE * flow.rows());
              return net.isZero()
                  ? net
                  : library
                      .shapes()
                      .sum(
                          List.of(
                              core.joining(Atom.weighted(library.helper(net, rows)))
                                  .where(match)
                                  .withHead(head)));
            });
  }

  private Optional<Sum> againstOne(Term core, Term lookup, List<Expr> match) {
    Shapes shapes = library.shapes();
    Sum partners = shapes.sum(List.of(lookup));
    if (partners.isZero()) {
      return Optional.empty();
    }
    double rows = library.flow(partners).rows();
    double distinct =
        Math.min(
            rows,
            JoinCosts.distinct(lookup, IntStream.range(0, match.size()).boxed().toList(), library));
    Table keys = library.helper(partners, distinct);
    Sum beyondOne =
        shapes.sum(
            List.of(
                Term.copying(Atom.weighted(keys), lookup.types()),
                Term.copying(Atom.scan(keys), lookup.types()).times(-1)));
    Table surplus = library.helper(beyondOne, Math.min(distinct, rows - distinct));
    return Optional.of(
        shapes.sum(
            List.of(
                core.joining(Atom.weighted(surplus)).where(match),
                core.joining(Atom.absent(keys, match)).times(-1))));
  }

  private static Residue residue(Term core, Term term) {
    int size = core.atoms().size();
    Conditions common = Conditions.of(core.conditions());
    Map<Expr.Field, Expr> keys = new LinkedHashMap<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr condition : term.conditions()) {
      List<Expr> sides = Spellings.operands(condition, Function.EQUAL);
      if (common.imply(condition)) {
        continue;
      }
      if (!sides.isEmpty()
          && sides.get(0) instanceof Expr.Field field
          && field.atom() < size
          && field.type().equals(sides.get(1).type())
          && !field.type().equals(Type.FLOAT)
          && isOutside(sides.get(1), size)
          && !keys.containsKey(common.leader(field))) {
        keys.put(common.leader(field), sides.get(1));
      } else {
        rest.add(condition);
      }
    }
    List<Integer> atoms = IntStream.range(size, term.atoms().size()).boxed().toList();
    UnaryOperator<Expr> overKeys =
        expr -> expr.substitute(field -> keys.getOrDefault(common.leader(field), field));
    return new Residue(
        keys,
        atoms,
        Term.of(
            term.atoms(),
            rest.stream().map(overKeys).toList(),
            term.head().stream().map(overKeys).toList()));
  }

  /** A residue as a term of its own, if it meets the shared part only in these keys. */
  private static Optional<Term> lookup(
      Residue residue, List<Expr> keys, List<Integer> carried, int size) {
    if (keys.isEmpty() || !residue.keys().keySet().equals(Set.copyOf(keys))) {
      return Optional.empty();
    }
    Term rest = residue.rest();
    Term whole =
        rest.withHead(
            Stream.concat(
                    keys.stream().map(residue.keys()::get), carried.stream().map(rest.head()::get))
                .toList());
    boolean standsAlone =
        residue.atoms().stream().allMatch(atom -> rest.atoms().get(atom) instanceof Atom.Scan)
            && Stream.concat(whole.conditions().stream(), whole.head().stream())
                .allMatch(expr -> isOutside(expr, size) && !expr.canFail());
    return standsAlone ? Optional.of(Atoms.keeping(whole, residue.atoms())) : Optional.empty();
  }

  private static boolean isWithin(Expr expr, int atoms) {
    return expr.fields().allMatch(field -> field.atom() < atoms);
  }

  private static boolean isOutside(Expr expr, int atoms) {
    return expr.fields().allMatch(field -> field.atom() >= atoms);
  }
}
