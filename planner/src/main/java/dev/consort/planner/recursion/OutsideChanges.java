package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.ProductRule;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The derivations that changes outside a fixpoint, and edits of its rules, bring and take away. */
record OutsideChanges(
    Situation situation, Map<String, List<Term>> gainedByEdit, Map<String, List<Term>> lostByEdit) {
  /** Derivations of the new state that use an inserted row or a negation that became true. */
  List<Term> gained(Node member) {
    List<Term> gained = new ArrayList<>(gainedByEdit.getOrDefault(member.name(), List.of()));
    for (Term term : member.input()) {
      for (int atom : ProductRule.changedAtoms(term, situation)) {
        throughChange(term, atom, true).ifPresent(gained::add);
      }
    }
    return gained;
  }

  /** At least the derivations of the old state that no longer hold. They cannot fail. */
  List<Term> lost(Node member) {
    List<Term> lost = new ArrayList<>();
    lostByEdit
        .getOrDefault(member.name(), List.of())
        .forEach(term -> lost.add(DeferFailures.ignored(term)));
    for (Term defined : member.input()) {
      Term term = DeferFailures.ignored(defined);
      Term rest = term;
      for (int atom : ProductRule.changedAtoms(term, situation)) {
        throughChange(rest, atom, false).ifPresent(lost::add);
        rest = rest.withAtom(atom, ProductRule.before((Atom.Read) term.atoms().get(atom)));
      }
    }
    return lost;
  }

  private Optional<Term> throughChange(Term term, int atom, boolean gains) {
    Atom.Read read = (Atom.Read) term.atoms().get(atom);
    boolean inserted = gains == (read instanceof Atom.Scan);
    String input = read.table().node();
    if (!(inserted ? situation.gains(input) : situation.loses(input))) {
      return Optional.empty();
    }
    Expr sign =
        Expr.test(inserted ? Function.GREATER : Function.LESS, Expr.Field.tally(atom), Expr.of(0));
    Term changed = ProductRule.readingChange(term, atom, Atom.Reading.ONCE).where(sign);
    return Optional.of(
        gains && read instanceof Atom.Absent absent ? stillAbsent(changed, absent, atom) : changed);
  }

  /** Where a match leaves columns open, another row may have taken the deleted one's place. */
  private Term stillAbsent(Term changed, Atom.Absent absent, int atom) {
    long matched =
        absent.match().stream()
            .flatMap(Expr::fields)
            .filter(field -> field.atom() == atom)
            .distinct()
            .count();
    if (matched >= situation.statistics(absent.table().node()).nullable().size()) {
      return changed;
    }
    int next = changed.atoms().size();
    return changed.joining(
        absent.mapExpressions(
            each ->
                each.substitute(
                    field ->
                        field.atom() == atom
                            ? new Expr.Field(next, field.column(), field.type())
                            : field)));
  }
}
