package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Moves the atoms of terms, and keeps their fields pointing at them. */
public final class Atoms {
  private Atoms() {}

  public static Expr renumbered(Expr expr, IntUnaryOperator number) {
    return expr.substitute(
        field -> new Expr.Field(number.applyAsInt(field.atom()), field.column(), field.type()));
  }

  /** The term with these of its atoms, in this order. Nothing may read the others. */
  public static Term keeping(Term term, List<Integer> order) {
    return new Term(
            term.coefficient(),
            order.stream().map(term.atoms()::get).toList(),
            term.conditions(),
            term.head(),
            term.origin())
        .mapExpressions(expr -> renumbered(expr, order::indexOf));
  }

  public static Term mapReads(Term term, UnaryOperator<Atom.Read> map) {
    List<Atom> atoms =
        term.atoms().stream()
            .map(atom -> atom instanceof Atom.Read read ? map.apply(read) : atom)
            .toList();
    return new Term(term.coefficient(), atoms, term.conditions(), term.head(), term.origin());
  }

  /** A scan for a scan, and an absence for an absence. */
  public static Atom.Read like(Atom.Read read, Table table, Atom.Reading reading) {
    return read instanceof Atom.Absent absent
        ? new Atom.Absent(table, reading, absent.match())
        : new Atom.Scan(table, reading);
  }

  /** The positions of the atoms that pass a test. */
  public static List<Integer> where(Term term, Predicate<Atom> test) {
    return IntStream.range(0, term.atoms().size())
        .filter(atom -> test.test(term.atoms().get(atom)))
        .boxed()
        .toList();
  }

  /** The atoms that an expression reads, in order. */
  public static List<Integer> readBy(Expr expr) {
    Set<Integer> atoms = new TreeSet<>();
    collect(expr, atoms);
    return List.copyOf(atoms);
  }

  private static void collect(Expr expr, Set<Integer> atoms) {
    if (expr instanceof Expr.Field field) {
      atoms.add(field.atom());
    } else if (expr instanceof Expr.Call call) {
      call.arguments().forEach(argument -> collect(argument, atoms));
    }
  }
}
