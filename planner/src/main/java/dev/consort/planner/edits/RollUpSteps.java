package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Maintenance;
import dev.consort.planner.Matching;
import dev.consort.planner.Rebuild;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The steps of a {@link RollUp}.
 *
 * @param part the node with only the calls that are rolled up
 * @param partials the rows that those are rolled up from
 * @param lacking the calls that are computed from the input
 */
record RollUpSteps(
    Node.Aggregate node,
    Node.Aggregate part,
    Term partials,
    List<AggregateCall> lacking,
    Workbench bench) {
  /** With a change of the input to merge in, which may have no terms. */
  List<Step> merging(List<Term> remainder) {
    Summary summary = Summary.of(part);
    Query rolledUp =
        new GroupedQuery.RolledUp(
            DeferFailures.in(List.of(partials), safe -> Query.copies(partials.types(), safe)),
            summary);
    Table fresh = Table.fresh(node.name());
    if (remainder.isEmpty()) {
      return Rebuild.steps(new Stratum.Single(node), completing(rolledUp), bench.situation());
    }
    // Maintenance works in place, so the old rows are set aside to find the change by.
    boolean compares = bench.situation().keepsShape(node);
    Table rows = Table.rows(node.name());
    Table old = new Table(node.name(), "old");
    Table change = Table.change(node.name());
    List<Step> steps = new ArrayList<>();
    if (compares) {
      steps.add(new Step.Compute(old, Query.rowsOf(rows, node.types())));
    }
    steps.add(new Step.Compute(fresh, rolledUp));
    steps.add(Rebuild.install(node));
    bench.situation().recordInputChange(node.name(), remainder);
    steps.addAll(
        Maintenance.of(part, anyNulls(part.types()), bench.situation(), bench.prices().traits())
            .maintain());
    if (!lacking.isEmpty()) {
      steps.addAll(completing(Query.rowsOf(rows, summary.types())));
      steps.add(Rebuild.install(node));
    }
    List<Term> difference =
        List.of(
            Term.copying(Atom.scan(rows), node.types()),
            Term.copying(Atom.scan(old), node.types()).times(-1));
    steps.add(
        compares
            ? new Step.Compute(change, Query.net(node.types(), difference))
            : new Step.Drop(change));
    return steps;
  }

  /** Computes the fresh table from the summary of the part, and the lacking calls' own. */
  private List<Step> completing(Query ofPart) {
    Table fresh = Table.fresh(node.name());
    if (lacking.isEmpty()) {
      return List.of(new Step.Compute(fresh, ofPart));
    }
    Summary whole = Summary.of(node);
    List<Summary> halves = List.of(Summary.of(part), Summary.of(RollUp.withCalls(node, lacking)));
    List<Expr> head =
        new ArrayList<>(Expr.fields(0, whole.types().subList(0, node.grouping().keys().size())));
    for (AggregateCall call : node.calls()) {
      int half = lacking.contains(call) ? 1 : 0;
      head.add(
          field(
              halves, half, halves.get(half).resultColumn(halves.get(half).calls().indexOf(call))));
    }
    if (node.grouping().hasSeveralSets()) {
      head.add(field(halves, 0, halves.get(0).setColumn()));
    }
    for (Total total : whole.hiddenTotals()) {
      int half = halves.get(0).totals().contains(total) ? 0 : 1;
      head.add(field(halves, half, halves.get(half).column(total)));
    }
    List<Expr> sameGroup =
        IntStream.range(0, whole.identity().size())
            .mapToObj(
                key ->
                    Expr.test(
                        Function.SAME,
                        field(halves, 0, halves.get(0).identity().get(key)),
                        field(halves, 1, halves.get(1).identity().get(key))))
            .toList();
    Table rolled = new Table(node.name(), "rolled");
    Table computed = new Table(node.name(), "computed");
    Query input = DeferFailures.in(node.input(), safe -> Query.copies(node.inputTypes(), safe));
    Term joined = Term.of(List.of(Atom.scan(rolled), Atom.scan(computed)), sameGroup, head);
    return List.of(
        new Step.Compute(rolled, ofPart),
        new Step.Compute(computed, new GroupedQuery.Summarised(input, halves.get(1))),
        new Step.Compute(fresh, Query.copies(whole.types(), List.of(joined))));
  }

  private static Expr field(List<Summary> halves, int half, int column) {
    return new Expr.Field(half, column, halves.get(half).types().get(column));
  }

  /** The summary may hold groups that the node's own input never had. */
  private static Matching anyNulls(List<Type> types) {
    return new Matching(types, Collections.nCopies(types.size(), true));
  }
}
