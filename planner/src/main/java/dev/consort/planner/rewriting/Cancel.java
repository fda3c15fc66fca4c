package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Conditions;
import dev.consort.planner.equivalence.Conjuncts;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Shapes;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Cancels the rows that two terms of opposite sign share. Like terms have already cancelled whole;
 * these join the same tables, and differ in their conditions or their negations.
 *
 * <pre>
 * before   a(X, Y), Y &lt; 5 - a(X, Y), !b(X)
 * after    a(X, Y), Y &lt; 5, b(X) - a(X, Y), !b(X), Y &gt;= 5 - a(X, Y), !b(X), Y is null
 * </pre>
 *
 * @param mayDiffer the tables that one term may negate and the other not
 */
public record Cancel(Shapes shapes, Predicate<Table> mayDiffer) implements Opposites.Difference {

  /** The ways to write one term minus another without the rows that both give. */
  @Override
  public List<Sum> difference(Shape plus, Shape minus) {
    List<Sum> results = new ArrayList<>();
    if (Atoms.where(plus.term(), Cancel::isPositive).size()
        == Atoms.where(minus.term(), Cancel::isPositive).size()) {
      for (Embedding embedding : Embedding.all(minus.term(), plus)) {
        difference(plus, embedding).ifPresent(terms -> results.add(shapes.sum(terms)));
      }
    }
    return results;
  }

  private Optional<List<Term>> difference(Shape plus, Embedding minus) {
    Term first = plus.term();
    Term placed = minus.placed();
    List<Atom> atoms = new ArrayList<>(first.atoms());
    for (int atom = 0; atom < placed.atoms().size(); atom++) {
      if (minus.places().get(atom) >= first.atoms().size()) {
        atoms.add(placed.atoms().get(atom));
      }
    }
    Conditions theirs = Conditions.of(placed.conditions());
    Conditions both = plus.conditions().and(theirs.list());
    List<Integer> all = IntStream.range(0, atoms.size()).boxed().toList();
    List<Integer> mine = all.subList(0, first.atoms().size());
    Demands onlyMine = demands(plus.conditions(), theirs, mine, minus.places());
    Demands onlyTheirs = demands(theirs, plus.conditions(), minus.places(), mine);
    if (both.neverHold()
        || !first.head().stream()
            .map(both::valueOf)
            .toList()
            .equals(placed.head().stream().map(both::valueOf).toList())
        || !canNegate(onlyMine, atoms)
        || !canNegate(onlyTheirs, atoms)) {
      return Optional.empty();
    }
    // Each term keeps its own atoms, which are the same only where both terms' conditions hold.
    List<Atom> theirAtoms = new ArrayList<>(atoms);
    IntStream.range(0, placed.atoms().size())
        .forEach(atom -> theirAtoms.set(minus.places().get(atom), placed.atoms().get(atom)));
    List<Term> terms = unless(Term.of(atoms, first.conditions(), first.head()), mine, onlyTheirs);
    terms.addAll(
        unless(
            Term.of(theirAtoms, placed.conditions(), placed.head()).times(-1),
            minus.places(),
            onlyMine));
    return Optional.of(terms);
  }

  /** What one term asks of a choice of rows, and the other does not. */
  private record Demands(List<Expr> conditions, List<Integer> absences) {}

  private static Demands demands(
      Conditions own, Conditions other, List<Integer> ownAtoms, List<Integer> otherAtoms) {
    return new Demands(
        own.list().stream().filter(condition -> !other.imply(condition)).toList(),
        ownAtoms.stream().filter(atom -> !otherAtoms.contains(atom)).toList());
  }

  private boolean canNegate(Demands demands, List<Atom> atoms) {
    return demands.conditions().stream().noneMatch(Expr::canFail)
        && demands.absences().stream()
            .allMatch(atom -> mayDiffer.test(((Atom.Read) atoms.get(atom)).table()));
  }

  private static boolean isPositive(Atom atom) {
    return !(atom instanceof Atom.Absent);
  }

  /** The rows of the term, with only its {@code own} atoms, that miss some demand. */
  private static List<Term> unless(Term term, List<Integer> own, Demands demands) {
    List<Integer> kept = new ArrayList<>(own);
    List<Term> terms = new ArrayList<>();
    unless(term, demands.conditions()).forEach(missing -> terms.add(Atoms.keeping(missing, own)));
    for (int atom : demands.absences()) {
      Atom.Absent absent = (Atom.Absent) term.atoms().get(atom);
      kept.add(atom);
      Term present = term.withAtom(atom, new Atom.Scan(absent.table(), absent.reading()));
      terms.add(Atoms.keeping(present.where(demands.conditions()).where(absent.match()), kept));
    }
    return terms;
  }

  /** The term's rows for which some condition is not true, by the first that is not. */
  static List<Term> unless(Term term, List<Expr> conditions) {
    List<Term> terms = new ArrayList<>();
    for (int index = 0; index < conditions.size(); index++) {
      Term soFar = term.where(conditions.subList(0, index));
      Conjuncts.unless(conditions.get(index)).forEach(missed -> terms.add(soFar.where(missed)));
    }
    return terms;
  }
}
