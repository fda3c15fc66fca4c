package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A term in the making. It gives values to variables in place of a head, and any variable that its
 * expressions read belongs to an enclosing query.
 */
record OpenTerm(List<Atom> atoms, List<Expr> conditions, Map<Field, Expr> values) {
  static final OpenTerm UNIT = new OpenTerm(List.of(), List.of(), Map.of());

  static OpenTerm absent(Atom.Read read, List<Expr> match) {
    Atom atom = Atom.absent(read.table(), match.stream().map(Expr::attemptedSides).toList());
    return new OpenTerm(List.of(atom), List.of(), Map.of());
  }

  Expr resolve(Expr expression) {
    return PaddingFolding.simplify(
        expression.substitute(field -> values.getOrDefault(field, field)));
  }

  OpenTerm giving(Map<Field, Expr> replaced) {
    return new OpenTerm(atoms, conditions, replaced);
  }

  /** With more conditions, unless they can never hold. */
  Optional<OpenTerm> where(List<Expr> more) {
    List<Expr> all =
        Stream.concat(
                conditions.stream(),
                more.stream().flatMap(it -> ThreeValuedLogic.conjuncts(resolve(it))))
            .distinct()
            .toList();
    return all.stream().anyMatch(ThreeValuedLogic::neverHolds)
        ? Optional.empty()
        : Optional.of(new OpenTerm(atoms, all, values));
  }

  /** The product with a branch that may read this one's variables. */
  Optional<OpenTerm> join(OpenTerm other) {
    OpenTerm right = other.renumbered(atom -> atom + atoms.size()).map(this::resolve);
    Map<Field, Expr> both = new LinkedHashMap<>(values);
    both.putAll(right.values);
    List<Atom> all = Stream.concat(atoms.stream(), right.atoms.stream()).toList();
    return new OpenTerm(all, conditions, both)
        .where(right.conditions)
        .map(OpenTerm::withoutIdleAtoms);
  }

  OpenTerm map(UnaryOperator<Expr> map) {
    Map<Field, Expr> mapped = new LinkedHashMap<>();
    values.forEach((variable, value) -> mapped.put(variable, map.apply(value)));
    return new OpenTerm(
        atoms.stream()
            .map(atom -> atom.mapExpressions(it -> map.apply(it).attemptedSides()))
            .toList(),
        conditions.stream().map(map).toList(),
        mapped);
  }

  Stream<Expr> expressions() {
    return Stream.of(
            atoms.stream().flatMap(atom -> atom.expressions().stream()),
            conditions.stream(),
            values.values().stream())
        .flatMap(part -> part);
  }

  /** Drops each absence that nothing can match, as after a join on a padded null. */
  private OpenTerm withoutIdleAtoms() {
    for (int i = 0; i < atoms.size(); i++) {
      if (atoms.get(i) instanceof Atom.Absent absent
          && absent.match().stream().anyMatch(ThreeValuedLogic::neverHolds)) {
        int idle = i;
        List<Atom> kept = new ArrayList<>(atoms);
        kept.remove(idle);
        return new OpenTerm(kept, conditions, values)
            .renumbered(atom -> atom > idle ? atom - 1 : atom)
            .withoutIdleAtoms();
      }
    }
    return this;
  }

  private OpenTerm renumbered(IntUnaryOperator number) {
    return map(
        expression ->
            expression.substitute(
                field ->
                    Variables.is(field)
                        ? field
                        : new Field(
                            number.applyAsInt(field.atom()), field.column(), field.type())));
  }
}
