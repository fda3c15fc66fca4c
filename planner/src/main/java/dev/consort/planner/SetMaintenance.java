package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Traits;
import java.util.List;

/**
 * A set outside any recursion counts each row's derivations. A row comes when its count leaves
 * zero, and goes when it returns there.
 */
record SetMaintenance(Node.Distinct node, Matching matching, Situation situation, Traits traits)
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
    List<Term> terms = situation.inputChange(node);
    if (traits.can(Traits.Ability.RECOUNTS)) {
      Query weighted =
          DeferFailures.in(terms, safe -> new Query.Sum(Query.Form.WEIGHTED, types, safe));
      return List.of(new Step.Recount(rows, weighted, Table.change(node.name())));
    }
    Table before = new Table(node.name(), "before");
    Table after = new Table(node.name(), "after");

    List<Term> counts =
        List.of(
            Term.copying(Atom.weighted(before), types), Term.copying(Atom.weighted(moved), types));
    List<Term> difference = List.of(matching.rowsOf(after), matching.rowsOf(before).times(-1));

    List<Step> allCome =
        List.of(changeBy(1, moved), new Step.Append(rows, Query.talliedRowsOf(moved, types)));
    List<Step> allGo = List.of(changeBy(-1, before));
    List<Step> mixed =
        List.of(
            new Step.Compute(Table.change(node.name()), Query.net(types, difference)),
            new Step.Append(rows, Query.talliedRowsOf(after, types)));
    List<Step> recounting =
        List.of(
            new Step.Compute(after, Query.net(types, counts)),
            new Step.Choose(after, 0, allGo, mixed));
    return List.of(
        new Step.Compute(moved, DeferFailures.net(types, terms)),
        new Step.Take(before, rows, moved, types, matching.between(0, 1)),
        new Step.Choose(before, 0, allCome, recounting));
  }

  private Step changeBy(int weight, Table table) {
    Term each = matching.rowsOf(table).giving(Expr.of(weight));
    return new Step.Compute(Table.change(node.name()), Query.tallied(node.types(), List.of(each)));
  }

  @Override
  public Effort effort(Situation now) {
    return new Effort(6, 1, 1.2, 5);
  }
}
