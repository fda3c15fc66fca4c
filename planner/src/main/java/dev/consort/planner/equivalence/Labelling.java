package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Orders a term's atoms by what they do, so that the order in which they were written is lost.
 * Atoms are coloured by their tables, then by the colours of what they are joined with. Where that
 * leaves a tie each choice is tried, and the least spelling wins.
 */
final class Labelling {
  /** Past so many orders, equal terms may be spelled differently. That only costs speed. */
  private static final int MOST_ORDERS = 48;

  private final Term term;
  private final Conditions conditions;
  private final List<Expr.Field> fields;
  private final List<Term> spellings = new ArrayList<>();

  private Labelling(Term term, Conditions conditions) {
    this.term = spelled(term, conditions);
    this.conditions = conditions;
    this.fields = this.term.expressions().flatMap(Expr::fields).distinct().toList();
  }

  static Term canonical(Term term, Conditions conditions) {
    Labelling labelling = new Labelling(term, conditions);
    labelling.choose(
        term.atoms().stream().mapToLong(atom -> Spellings.label(atom).hashCode()).toArray());
    return Collections.min(labelling.spellings, Comparator.comparing(Spellings::key));
  }

  private static Term spelled(Term term, Conditions conditions) {
    List<Atom> atoms = new ArrayList<>();
    for (Atom written : term.atoms()) {
      Atom atom =
          written instanceof Atom.Generator ? written : written.mapExpressions(conditions::rewrite);
      atoms.add(
          atom instanceof Atom.Absent absent
              ? new Atom.Absent(
                  absent.table(),
                  absent.reading(),
                  absent.match().stream().sorted(Spellings.ORDER).toList())
              : atom.mapExpressions(
                  expr -> expr.substitute(field -> scanned(term, conditions, field))));
    }
    return Term.of(
        atoms, conditions.list(), term.head().stream().map(conditions::valueOf).toList());
  }

  /** A split must not come to read its own pieces. */
  private static Expr scanned(Term term, Conditions conditions, Expr.Field field) {
    Expr.Field leader = conditions.leader(field);
    return term.atoms().get(leader.atom()) instanceof Atom.Scan ? leader : field;
  }

  private void choose(long[] given) {
    long[] colours = given;
    for (long seen = 0; seen < distinct(colours) && distinct(colours) < colours.length; ) {
      seen = distinct(colours);
      colours = refined(colours);
    }
    List<Integer> order = ordered(colours);
    for (int place = 1; place < order.size(); place++) {
      long tied = colours[order.get(place)];
      if (tied == colours[order.get(place - 1)]) {
        for (int atom : order) {
          if (colours[atom] == tied && spellings.size() < MOST_ORDERS) {
            long[] chosen = colours.clone();
            chosen[atom] = mix(tied, place);
            choose(chosen);
          }
        }
        return;
      }
    }
    Term moved = Atoms.keeping(term, order);
    spellings.add(moved.equals(term) ? term : spelled(moved, Conditions.of(moved.conditions())));
  }

  private static long distinct(long[] colours) {
    return Arrays.stream(colours).distinct().count();
  }

  private List<Integer> ordered(long[] colours) {
    return IntStream.range(0, colours.length)
        .boxed()
        .sorted(
            Comparator.comparingInt(this::depth)
                .thenComparing(atom -> Spellings.label(term.atoms().get(atom)))
                .thenComparingLong(atom -> colours[atom]))
        .toList();
  }

  /** Scans, then each generator after what it reads, then absences. */
  private int depth(int index) {
    Atom atom = term.atoms().get(index);
    if (atom instanceof Atom.Generator) {
      return 1
          + atom.expressions().stream()
              .flatMap(Expr::fields)
              .mapToInt(field -> depth(field.atom()))
              .max()
              .orElse(0);
    }
    return atom instanceof Atom.Scan ? 0 : Integer.MAX_VALUE;
  }

  private long[] refined(long[] colours) {
    Map<Expr.Field, Long> classes = new HashMap<>();
    for (Expr.Field field : fields) {
      classes.merge(
          conditions.leader(field), mix(colours[field.atom()], field.column()), Long::sum);
    }
    Map<Expr.Field, Long> uses = new HashMap<>(classes);
    for (int column = 0; column < term.head().size(); column++) {
      spread(term.head().get(column), column, classes, uses);
    }
    for (Expr condition : term.conditions()) {
      if (!staysInOneClass(condition)) {
        spread(condition, -1, classes, uses);
      }
    }
    long[] next = colours.clone();
    for (int atom = 0; atom < next.length; atom++) {
      for (Expr expr : term.atoms().get(atom).expressions()) {
        spread(expr, colours[atom], classes, uses);
        next[atom] += colour(expr, classes);
      }
    }
    for (Expr.Field field : fields) {
      next[field.atom()] += mix(uses.getOrDefault(conditions.leader(field), 0L), field.column());
    }
    return next;
  }

  /** Such an equality names the class's leader, which depends on the order of the atoms. */
  private boolean staysInOneClass(Expr condition) {
    List<Expr> sides = Spellings.operands(condition, Function.EQUAL);
    return sides.size() == 2
        && conditions.rewrite(sides.get(0)).equals(conditions.rewrite(sides.get(1)));
  }

  /** Tells each class where in the expression it is used. */
  private void spread(
      Expr expr, long place, Map<Expr.Field, Long> classes, Map<Expr.Field, Long> uses) {
    long here = mix(place, colour(expr, classes));
    if (expr instanceof Expr.Field field) {
      uses.merge(conditions.leader(field), here, Long::sum);
    } else if (expr instanceof Expr.Call call) {
      for (int index = 0; index < call.arguments().size(); index++) {
        spread(
            call.arguments().get(index),
            mix(here, Spellings.isSymmetric(call) ? 0 : index),
            classes,
            uses);
      }
    }
  }

  private long colour(Expr expr, Map<Expr.Field, Long> classes) {
    if (expr instanceof Expr.Field field) {
      return classes.getOrDefault(conditions.leader(field), 0L);
    }
    if (!(expr instanceof Expr.Call call)) {
      return Spellings.key(expr).hashCode();
    }
    long colour = call.function().name().hashCode();
    for (int index = 0; index < call.arguments().size(); index++) {
      colour +=
          mix(
              colour(call.arguments().get(index), classes),
              Spellings.isSymmetric(call) ? 0 : index);
    }
    return colour;
  }

  private static long mix(long first, long second) {
    long mixed = (first * 0x9E3779B97F4A7C15L + second + 1) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 29);
  }
}
