package dev.consort.rules.trust;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies.Ground;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Adds the conditions by which {@code distrust} bars derivations, and keeps them for why-not. */
final class Barring {
  private final List<Bar> bars;
  private final String self;
  private final List<Governance.Bar> explained = new ArrayList<>();

  Barring(List<Bar> bars, String self) {
    this.bars = bars;
    this.self = self;
  }

  Stream<Bar> on(Relation relation) {
    return bars.stream().filter(bar -> bar.node().equals(relation.node()));
  }

  /** The barred derivations of every term that {@link #unbarred} has seen. */
  List<Governance.Bar> explained() {
    return explained;
  }

  /** A relation's term without its barred derivations. None, if all are barred. */
  Optional<Term> unbarred(
      Relation relation, Term term, java.util.function.Function<Ground, Expr> restsOn) {
    Set<Expr> allowed = new TreeSet<>(Comparator.comparing(Object::toString));
    for (Bar distrust : on(relation).toList()) {
      Expr rests = restsOn.apply(distrust.ground());
      List<Expr> conditions =
          distrust.conditions().stream()
              .map(each -> each.substitute(field -> term.head().get(field.column())))
              .toList();
      if (rests.equals(Expr.of(true)) && conditions.isEmpty()) {
        noteBar(distrust, term);
        return Optional.empty();
      }
      if (!rests.equals(Expr.of(false))) {
        Expr matches = Expr.test(Function.IS_TRUE, GovernedNodes.all(conditions));
        Expr barred =
            rests.equals(Expr.of(true))
                ? matches
                : Expr.test(Function.CASE, rests, matches, Expr.of(false));
        allowed.add(Expr.test(Function.NOT, conditions.isEmpty() ? rests : barred));
        noteBar(distrust, term.where(barred));
      }
    }

    return Optional.of(term.where(List.copyOf(allowed)));
  }

  private void noteBar(Bar bar, Term barred) {
    String name = bar.ground().name();
    String ground =
        bar.ground().isPeer()
            ? "from " + name
            : "via "
                + (Relation.peerOf(name).equals(self) ? name.substring(self.length() + 1) : name);
    explained.add(new Governance.Bar(bar.node(), ground, bar.place(), barred));
  }
}
