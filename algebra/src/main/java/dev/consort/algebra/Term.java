package dev.consort.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A conjunctive query over Z-relations, in which every row has an integer weight. Each choice of
 * one row per atom that makes all conditions true adds the head's values to the result, weighted by
 * the coefficient times the rows' weights. A list of terms stands for their sum.
 *
 * <p>The rule {@code far(A, C) :- edge(A, B), edge(B, C), !near(A, C)} is the term
 *
 * <pre>
 * 1 * edge as 0, edge as 1, absent near as 2 matching (2.0 = 0.0, 2.1 = 1.1)
 *     where 0.1 = 1.0 gives (0.0, 1.1)
 * </pre>
 *
 * <p>A term is linear in each atom, so its change follows from theirs by the product rule. With no
 * atoms it gives one row. An expression that fails is an error only for a choice of rows that no
 * other condition rules out and that the sum does not cancel; the order of conditions means
 * nothing.
 */
public record Term(
    long coefficient, List<Atom> atoms, List<Expr> conditions, List<Expr> head, Origin origin) {
  public Term {
    atoms = List.copyOf(atoms);
    conditions = List.copyOf(conditions);
    head = List.copyOf(head);
    if (coefficient == 0 || head.isEmpty()) {
      throw new IllegalArgumentException("a term needs a coefficient and a head");
    }
  }

  public static Term of(List<Atom> atoms, List<Expr> conditions, List<Expr> head) {
    return new Term(1, atoms, conditions, head, Origin.NONE);
  }

  /** The first columns of every row of one atom. */
  public static Term copying(Atom atom, List<Type> types) {
    return of(List.of(atom), List.of(), Expr.fields(0, types));
  }

  public List<Type> types() {
    return head.stream().map(Expr::type).toList();
  }

  public Term times(long factor) {
    return new Term(Math.multiplyExact(coefficient, factor), atoms, conditions, head, origin);
  }

  public Term withAtom(int index, Atom atom) {
    List<Atom> replaced = new ArrayList<>(atoms);
    replaced.set(index, atom);
    return new Term(coefficient, replaced, conditions, head, origin);
  }

  /** With one more atom, whose index is the present number of atoms. */
  public Term joining(Atom atom) {
    List<Atom> more = Stream.concat(atoms.stream(), Stream.of(atom)).toList();
    return new Term(coefficient, more, conditions, head, origin);
  }

  public Term where(List<Expr> more) {
    return withConditions(Stream.concat(conditions.stream(), more.stream()).toList());
  }

  public Term where(Expr condition) {
    return where(List.of(condition));
  }

  public Term withConditions(List<Expr> replaced) {
    return new Term(coefficient, atoms, replaced, head, origin);
  }

  public Term withHead(List<Expr> replaced) {
    return new Term(coefficient, atoms, conditions, replaced, origin);
  }

  /** With one more column at the end of the head. */
  public Term giving(Expr last) {
    return withHead(Stream.concat(head.stream(), Stream.of(last)).toList());
  }

  public Term from(Origin replaced) {
    return new Term(coefficient, atoms, conditions, head, replaced);
  }

  /** Maps each whole expression: in the atoms, the conditions and the head. */
  public Term mapExpressions(UnaryOperator<Expr> map) {
    return new Term(
        coefficient,
        atoms.stream().map(atom -> atom.mapExpressions(map)).toList(),
        conditions.stream().map(map).toList(),
        head.stream().map(map).toList(),
        origin);
  }

  /** The same term over other tables. */
  public Term mapTables(UnaryOperator<Table> map) {
    Term moved = this;
    for (int index = 0; index < atoms.size(); index++) {
      if (atoms.get(index) instanceof Atom.Scan scan) {
        moved = moved.withAtom(index, new Atom.Scan(map.apply(scan.table()), scan.reading()));
      } else if (atoms.get(index) instanceof Atom.Absent absent) {
        moved =
            moved.withAtom(
                index,
                new Atom.Absent(map.apply(absent.table()), absent.reading(), absent.match()));
      }
    }
    return moved;
  }

  public Stream<Expr> expressions() {
    return Stream.of(
            atoms.stream().flatMap(atom -> atom.expressions().stream()),
            conditions.stream(),
            head.stream())
        .flatMap(part -> part);
  }

  /** The atoms that read tables. */
  public Stream<Atom.Read> reads() {
    return atoms.stream().filter(Atom.Read.class::isInstance).map(Atom.Read.class::cast);
  }

  public boolean canFail() {
    return expressions().anyMatch(Expr::canFail);
  }

  /** The same, but a choice of rows on which an expression fails gives nothing, and no error. */
  public Term withoutFailures() {
    List<Expr> succeeds =
        head.stream()
            .filter(Expr::canFail)
            .map(value -> Expr.test(Function.EVALUATES, value))
            .toList();
    return withHead(head.stream().map(Expr::attempted).toList())
        .where(succeeds)
        .mapExpressions(Expr::attemptedSides);
  }

  /** Whether no choice of rows can have a negative weight. */
  public boolean isPositive() {
    return coefficient > 0
        && reads()
            .allMatch(read -> read instanceof Atom.Absent || read.reading() == Atom.Reading.ONCE);
  }
}
