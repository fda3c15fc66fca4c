package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.List;

/** A bag is linear in its input, so its change is its input's. */
record BagMaintenance(Node.Bag node, Matching matching, Situation situation)
    implements Maintenance {
  @Override
  public List<Step> build() {
    Query rows = DeferFailures.in(node.input(), terms -> Query.copies(node.types(), terms));
    return List.of(new Step.Compute(Table.fresh(node.name()), rows));
  }

  @Override
  public List<Step> maintain() {
    Table change = Table.change(node.name());
    List<Term> terms = situation.inputChange(node);
    return List.of(
        new Step.Compute(change, DeferFailures.net(node.types(), terms)),
        new Step.Apply(Table.rows(node.name()), change, node.types(), matching.between(0, 1)));
  }

  @Override
  public Effort effort(Situation now) {
    return new Effort(4, 1, 1, 4);
  }
}
