package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Conditions;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Spellings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Says a term again, with a scan of a view for the atoms that a term of the view covers. All that
 * the rest needs of those atoms must be among the view's columns, or be reached from them: an atom
 * whose key the view keeps can be joined once more, which repeats no row and loses none.
 */
final class Exposure {
  private final Term term;
  private final Conditions conditions;
  private final Embedding embedding;
  private final Conditions given;
  private final List<Atom> atoms;
  private final int viewAtom;
  private final Map<Integer, Integer> rejoined = new HashMap<>();
  private final List<Expr> keyJoins = new ArrayList<>();
  private final List<Expr.Field> lacking = new ArrayList<>();

  Exposure(Shape shape, Embedding embedding, Atom.Scan view) {
    this.term = shape.term();
    this.conditions = shape.conditions();
    this.embedding = embedding;
    this.given = Conditions.of(embedding.placed().conditions());
    this.viewAtom = term.atoms().size();
    this.atoms = new ArrayList<>(term.joining(view).atoms());
  }

  /** The term over the view, which is its atom 0. */
  Optional<Term> fold(BiPredicate<Table, List<Expr>> isKey) {
    while (true) {
      lacking.clear();
      Term folded = restated();
      if (lacking.isEmpty()) {
        List<Integer> order =
            new ArrayList<>(IntStream.range(viewAtom, atoms.size()).boxed().toList());
        IntStream.range(0, viewAtom).filter(atom -> !isCovered(atom)).forEach(order::add);
        return Optional.of(Atoms.keeping(folded, order));
      }
      if (!rejoin(lacking.get(0).atom(), isKey)) {
        return Optional.empty();
      }
    }
  }

  private Term restated() {
    List<Expr> residue = new ArrayList<>(keyJoins);
    List<Expr> equalities = term.conditions().stream().filter(Exposure::formsClass).toList();
    for (Expr equality : equalities) {
      if (!given.imply(equality)) {
        residue.add(
            equality.substitute(field -> column(field, given).orElseGet(() -> lack(field))));
      }
    }
    Conditions known = given.and(equalities);
    for (Expr condition : term.conditions()) {
      if (!formsClass(condition) && !known.imply(condition)) {
        residue.add(restate(condition));
      }
    }
    List<Atom> restated = new ArrayList<>(atoms);
    for (int atom = 0; atom < viewAtom; atom++) {
      if (!isCovered(atom)) {
        restated.set(atom, atoms.get(atom).mapExpressions(this::restate));
      }
    }
    return Term.of(restated, residue, term.head().stream().map(this::restate).toList());
  }

  /** Everything else may lean on such equalities, so they may lean only on the view's own. */
  private static boolean formsClass(Expr condition) {
    List<Expr> sides = Spellings.operands(condition, Function.EQUAL);
    return !sides.isEmpty() && sides.stream().noneMatch(Expr.Call.class::isInstance);
  }

  private Expr restate(Expr expr) {
    return column(expr, conditions)
        .orElseGet(
            () ->
                expr instanceof Expr.Call call
                    ? new Expr.Call(
                        call.function(),
                        call.arguments().stream().map(this::restate).toList(),
                        call.type())
                    : outside((Expr.Field) expr));
  }

  /** The expression as it can be read without the covered atoms, if that takes no computing. */
  private Optional<Expr> column(Expr expr, Conditions holding) {
    if (expr.fields().noneMatch(field -> isCovered(field.atom()))) {
      return Optional.of(expr);
    }
    List<Expr> head = embedding.placed().head();
    Expr wanted = holding.valueOf(expr);
    for (int column = 0; column < head.size(); column++) {
      if (holding.valueOf(head.get(column)).equals(wanted)) {
        return Optional.of(new Expr.Field(viewAtom, column, expr.type()));
      }
    }
    if (expr instanceof Expr.Field field && rejoined.containsKey(field.atom())) {
      return Optional.of(new Expr.Field(rejoined.get(field.atom()), field.column(), field.type()));
    }
    return Optional.empty();
  }

  /** A field of an uncovered scan that equals this one. */
  private Expr outside(Expr.Field field) {
    return term.conditions().stream()
        .flatMap(Expr::fields)
        .filter(
            other ->
                !isCovered(other.atom()) && term.atoms().get(other.atom()) instanceof Atom.Scan)
        .filter(other -> conditions.leader(other).equals(conditions.leader(field)))
        .findFirst()
        .orElseGet(() -> lack(field));
  }

  private Expr.Field lack(Expr.Field field) {
    lacking.add(field);
    return field;
  }

  private boolean rejoin(int atom, BiPredicate<Table, List<Expr>> isKey) {
    if (!(term.atoms().get(atom) instanceof Atom.Scan scan)
        || scan.reading() != Atom.Reading.ONCE) {
      return false;
    }
    List<Expr> key = new ArrayList<>();
    List<Expr> joins = new ArrayList<>();
    for (Expr.Field field :
        embedding
            .placed()
            .expressions()
            .flatMap(Expr::fields)
            .filter(field -> field.atom() == atom)
            .distinct()
            .toList()) {
      column(field, given)
          .ifPresent(
              kept -> {
                key.add(new Expr.Field(0, field.column(), field.type()));
                joins.add(
                    Expr.test(
                        Function.SAME,
                        kept,
                        new Expr.Field(atoms.size(), field.column(), field.type())));
              });
    }
    if (key.isEmpty() || !isKey.test(scan.table(), key)) {
      return false;
    }
    keyJoins.addAll(joins);
    rejoined.put(atom, atoms.size());
    atoms.add(scan);
    return true;
  }

  private boolean isCovered(int atom) {
    return embedding.places().contains(atom);
  }
}
