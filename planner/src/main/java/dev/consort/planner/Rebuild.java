package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.ArrayList;
import java.util.List;

/** Puts freshly built rows in place, and yields the change that they amount to. */
public final class Rebuild {
  private Rebuild() {}

  public static List<Step> steps(Stratum stratum, List<Step> build, Situation situation) {
    List<Step> steps = new ArrayList<>(build);
    for (Node node : stratum.nodes()) {
      if (situation.keepsShape(node)) {
        steps.add(
            new Step.Compute(Table.change(node.name()), Query.net(node.types(), difference(node))));
      }
      steps.add(install(node));
    }
    return steps;
  }

  /** The fresh rows minus the stored ones. */
  public static List<Term> difference(Node node) {
    return List.of(
        Term.copying(Atom.scan(Table.fresh(node.name())), node.types()),
        Term.copying(Atom.scan(node.name()), node.types()).times(-1));
  }

  public static Step install(Node node) {
    return new Step.Replace(Table.rows(node.name()), Table.fresh(node.name()));
  }
}
