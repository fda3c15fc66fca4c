package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Conditions;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Spellings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A way to lay one term, the pattern, over another, so that each scan and split falls on one like
 * it and each join of the pattern is a join there too.
 *
 * @param places per atom of the pattern, the atom that it falls on. An absence that the target
 *     lacks gets a place after the target's atoms
 * @param placed the pattern, with its fields renumbered to their places
 */
record Embedding(List<Integer> places, Term placed) {
  private static final int MOST_FOUND = 8;
  private static final int MOST_TRIED = 2_000;

  static List<Embedding> all(Term pattern, Shape target) {
    Finder finder = new Finder(pattern, target);
    finder.place(0);
    return finder.found;
  }

  boolean liesWithin(Term target) {
    return places.stream().allMatch(place -> place < target.atoms().size());
  }

  private static final class Finder {
    private final Term pattern;
    private final List<Atom> atoms;
    private final Conditions conditions;
    private final List<Integer> order = new ArrayList<>();
    private final int[] places;
    private final List<Embedding> found = new ArrayList<>();
    private int tried;

    Finder(Term pattern, Shape target) {
      this.pattern = pattern;
      this.atoms = target.term().atoms();
      this.conditions = target.conditions();
      this.places = new int[pattern.atoms().size()];
      Arrays.fill(places, -1);
      Stream.of(Atom.Scan.class, Atom.Generator.class, Atom.Absent.class)
          .forEach(kind -> order.addAll(Atoms.where(pattern, kind::isInstance)));
    }

    void place(int step) {
      if (step == order.size()) {
        found.add(
            new Embedding(
                Arrays.stream(places).boxed().toList(), pattern.mapExpressions(this::moved)));
        return;
      }
      int atom = order.get(step);
      boolean fell = false;
      for (int place = 0; place < atoms.size() && found.size() < MOST_FOUND; place++) {
        if (isFree(place)
            && isLike(pattern.atoms().get(atom), atoms.get(place))
            && tried++ < MOST_TRIED) {
          places[atom] = place;
          if (fits(atom)) {
            fell = true;
            place(step + 1);
          }
          places[atom] = -1;
        }
      }
      if (!fell && pattern.atoms().get(atom) instanceof Atom.Absent) {
        places[atom] = Math.max(atoms.size(), Arrays.stream(places).max().orElse(0) + 1);
        place(step + 1);
        places[atom] = -1;
      }
    }

    private boolean isFree(int place) {
      return Arrays.stream(places).noneMatch(taken -> taken == place);
    }

    private static boolean isLike(Atom one, Atom other) {
      return one.getClass() == other.getClass()
          && (!(one instanceof Atom.Read read && other instanceof Atom.Read twin)
              || (read.table().equals(twin.table()) && read.reading() == twin.reading()));
    }

    private boolean fits(int atom) {
      Atom own = pattern.atoms().get(atom);
      if (own instanceof Atom.Scan) {
        return pattern.conditions().stream().allMatch(this::joinsThereToo);
      }
      List<Expr> mine =
          own.expressions().stream().map(this::moved).map(conditions::rewrite).toList();
      List<Expr> theirs =
          atoms.get(places[atom]).expressions().stream().map(conditions::rewrite).toList();
      return own instanceof Atom.Generator
          ? mine.equals(theirs)
          : Set.copyOf(mine).equals(Set.copyOf(theirs));
    }

    private boolean joinsThereToo(Expr condition) {
      List<Expr> sides = Spellings.operands(condition, Function.EQUAL);
      List<Integer> read = Atoms.readBy(condition);
      return sides.isEmpty()
          || read.size() < 2
          || read.stream().anyMatch(atom -> places[atom] < 0)
          || conditions.imply(moved(condition));
    }

    private Expr moved(Expr expr) {
      return Atoms.renumbered(expr, atom -> places[atom]);
    }
  }
}
