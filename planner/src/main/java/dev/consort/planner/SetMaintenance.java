package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.List;

/**
 * A set outside any recursion counts each row's derivations. A row comes when its count leaves
 * zero, and goes when it returns there.
 */
record SetMaintenance(Node.Distinct node, Matching matching, Situation situation)
    implements Maintenance {
  @Override
  public List<Step> build() {
    return List.of(
        new Step.Compute(Table.fresh(node.name()), DeferFailures.net(node.types(), node.input())));
  }

  @Override
  public List<Step> maintain() {
    List<Type> types = node.types();
    Table rows = Table.rows(node.name());
    Table moved = new Table(node.name(), "moved");
    Table counts = new Table(node.name(), "counts");

    Term oldCounts = matching.within(Term.copying(Atom.weighted(rows), types), moved);
    Term movedCounts = Term.copying(Atom.weighted(moved), types);
    Term gone = matching.outside(matching.rowsOf(moved), counts).giving(Expr.of(-1));
    Term come =
        matching
            .within(matching.rowsOf(moved), counts)
            .where(Expr.test(Function.EQUAL, Expr.Field.tally(0), Expr.Field.tally(1)))
            .giving(Expr.of(1));
    return List.of(
        new Step.Compute(moved, DeferFailures.net(types, situation.inputChange(node))),
        new Step.Compute(counts, Query.net(types, List.of(oldCounts, movedCounts))),
        new Step.Compute(Table.change(node.name()), Query.tallied(types, List.of(gone, come))),
        new Step.Remove(rows, moved, matching.between(0, 1)),
        new Step.Append(rows, Query.talliedRowsOf(counts, types)));
  }

  @Override
  public Effort effort() {
    return new Effort(6, 2, 1.2, 5);
  }
}
