package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The change of a sum of terms, from the changes of what they read.
 *
 * <pre>
 * change(a * b * c) = change(a) * old(b) * old(c) + a * change(b) * old(c) + a * b * change(c)
 * </pre>
 *
 * Atoms that did not change give no term.
 */
public final class ProductRule {
  private ProductRule() {}

  public static List<Term> change(List<Term> terms, Situation situation) {
    List<Term> change = new ArrayList<>();
    for (Term term : terms) {
      Term later = term;
      for (int atom : changedAtoms(term, situation)) {
        change.add(readingChange(later, atom, Atom.Reading.WEIGHTED));
        later = later.withAtom(atom, before((Atom.Read) term.atoms().get(atom)));
      }
    }
    return change;
  }

  /** Negations come last, so that they are seldom read in their old state, which is dearer. */
  public static List<Integer> changedAtoms(Term term, Situation situation) {
    return IntStream.range(0, term.atoms().size())
        .filter(
            atom ->
                term.atoms().get(atom) instanceof Atom.Read read
                    && situation.hasChange(read.table().node()))
        .boxed()
        .sorted(Comparator.comparing(atom -> term.atoms().get(atom) instanceof Atom.Absent))
        .toList();
  }

  /** The term with one atom replaced by its table's change. A negation changes the opposite way. */
  public static Term readingChange(Term term, int atom, Atom.Reading reading) {
    Atom.Read read = (Atom.Read) term.atoms().get(atom);
    Term changed = term.withAtom(atom, new Atom.Scan(Table.change(read.table().node()), reading));
    return read instanceof Atom.Absent absent ? changed.where(absent.match()).times(-1) : changed;
  }

  public static Atom before(Atom.Read read) {
    return read instanceof Atom.Absent absent
        ? new Atom.Absent(absent.table(), Atom.Reading.BEFORE, absent.match())
        : new Atom.Scan(read.table(), Atom.Reading.BEFORE);
  }
}
