package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.Maintenance;
import dev.consort.planner.Matching;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Recomputes the partitions that a change touches, and rewrites only the rows that differ. */
public final class WindowMaintenance implements Maintenance {
  private final Node.Window node;
  private final Situation situation;
  private final Partitions partitions;
  private final Table touched;

  public WindowMaintenance(
      Node.Window node, Matching matching, Situation situation, Traits traits) {
    this.node = node;
    this.situation = situation;
    this.partitions = new Partitions(node, node.partition(), matching, traits);
    this.touched = partitions.table("touched");
  }

  @Override
  public List<Step> build() {
    Query input = PushKeysDown.copies(node.inputTypes(), node.input());
    return List.of(new Step.Compute(Table.fresh(node.name()), windowed(input)));
  }

  @Override
  public List<Step> maintain() {
    Table moved = partitions.table("moved");
    Query keys = partitions.keysOf(Term.copying(Atom.scan(moved), node.inputTypes()));
    List<Step> steps = new ArrayList<>();
    steps.add(
        new Step.Compute(touched, new Query.With(moved, partitions.inputChange(situation), keys)));
    steps.addAll(partitions.replace(touched, List.of(windowed(partitions.inputWithin(touched)))));
    return steps;
  }

  private Query windowed(Query input) {
    return new GroupedQuery.Windowed(input, node.partition(), node.calls());
  }

  @Override
  public Effort effort(Situation now) {
    return new Effort(5, 3, 2, 3 + new Rereading(node, now).ofPartitions(node.partition()));
  }

  @Override
  public String technique() {
    return "window recomputed for touched partitions";
  }

  @Override
  public String outcome(ToLongFunction<Table> sizes) {
    return Counts.of(sizes.applyAsLong(touched), "partition") + " recomputed";
  }
}
