package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Rebuild;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * Readies sets for a recursion that an edit draws them into. A row must outrank the rows that it
 * was derived from, and a set that used to come after another knows nothing of that one's ranks. So
 * it is lifted above them all. A count of derivations is as good a rank as any.
 */
final class Reranking {
  private Reranking() {}

  static List<Step> steps(Collection<Held> members, Situation situation) {
    List<Step> steps = new ArrayList<>();
    List<String> earlier = new ArrayList<>();
    for (Stratum stratum : situation.storedStrata()) {
      List<Node> together =
          members.stream()
              .filter(held -> stratum.names().contains(held.node().name()))
              .map(Held::node)
              .toList();
      if (together.stream().anyMatch(node -> !Collections.disjoint(node.reads(), earlier))) {
        Table highest = new Table(together.get(0).name(), "highest");
        steps.add(new Step.Compute(highest, negatedHighest(earlier)));
        together.forEach(node -> steps.addAll(lifting(node, highest)));
      }
      together.forEach(node -> earlier.add(node.name()));
    }
    return steps;
  }

  private static Query negatedHighest(List<String> nodes) {
    List<Term> ranks =
        new ArrayList<>(List.of(Term.of(List.of(), List.of(), List.of(Expr.of(true), Expr.of(0)))));
    for (String node : nodes) {
      ranks.add(
          Term.of(
              List.of(Atom.scan(node)),
              List.of(),
              List.of(Expr.of(true), minus(Expr.of(0), Expr.Field.tally(0)))));
    }
    return Query.ranked(List.of(Type.BOOL), ranks);
  }

  private static List<Step> lifting(Node node, Table negatedHighest) {
    Term lifted =
        Term.copying(Atom.scan(node.name()), node.types())
            .joining(Atom.scan(negatedHighest))
            .giving(minus(Expr.Field.tally(0), Expr.Field.tally(1)));
    return List.of(
        new Step.Compute(Table.fresh(node.name()), Query.tallied(node.types(), List.of(lifted))),
        Rebuild.install(node));
  }

  private static Expr minus(Expr left, Expr right) {
    return new Expr.Call(Function.SUBTRACT, List.of(left, right), Type.INT);
  }
}
