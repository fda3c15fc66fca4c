package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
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

/**
 * A partition's best rows are among those that it kept and those inserted, unless it lost one that
 * it kept. Only then is its input read again, or whenever an offset hides the rows that come first.
 */
public final class TopMaintenance implements Maintenance {
  private final Node.Top node;
  private final Matching matching;
  private final Situation situation;
  private final Partitions partitions;
  private final Table touched;
  private final Table stale;

  public TopMaintenance(Node.Top node, Matching matching, Situation situation, Traits traits) {
    this.node = node;
    this.matching = matching;
    this.situation = situation;
    this.partitions = new Partitions(node, node.partition(), matching, traits);
    this.touched = partitions.table("touched");
    this.stale = skipsRows() ? touched : partitions.table("stale");
  }

  @Override
  public List<Step> build() {
    Query input = PushKeysDown.copies(node.types(), node.input());
    return List.of(new Step.Compute(Table.fresh(node.name()), trimmed(input)));
  }

  @Override
  public List<Step> maintain() {
    Table moved = partitions.table("moved");
    List<Step> steps = new ArrayList<>();
    steps.add(new Step.Compute(moved, partitions.inputChange(situation)));
    steps.add(new Step.Compute(touched, partitions.keysOf(matching.rowsOf(moved))));
    GroupedQuery reread = trimmed(partitions.inputWithin(stale));
    boolean isOrdered = partitions.traits().can(Traits.Ability.ORDERED_GROUPS);
    List<Query> parts =
        new ArrayList<>(
            List.of(isOrdered ? new GroupedQuery.Ordered(reread, stale, moved) : reread));
    if (!skipsRows()) {
      Term deleted = matching.rowsOf(moved).where(weightIs(Function.LESS));
      Term lost = matching.within(deleted, Table.rows(node.name()));
      steps.add(new Step.Compute(stale, partitions.keysOf(lost)));
      Term inserted =
          Term.copying(Atom.weighted(moved), node.types()).where(weightIs(Function.GREATER));
      List<Term> candidates =
          List.of(
              partitions.outside(partitions.storedWithin(touched), stale),
              partitions.outside(inserted, stale));
      parts.add(trimmed(Query.copies(node.types(), candidates)));
    }
    steps.addAll(partitions.replace(touched, parts));
    return steps;
  }

  private static Expr weightIs(Function comparedToZero) {
    return Expr.test(comparedToZero, Expr.Field.tally(0), Expr.of(0));
  }

  private boolean skipsRows() {
    return node.cut().offset() > 0;
  }

  private GroupedQuery trimmed(Query input) {
    return new GroupedQuery.Trimmed(input, node.partition(), node.cut());
  }

  @Override
  public Effort effort(Situation now) {
    double rereading = skipsRows() ? new Rereading(node, now).ofPartitions(node.partition()) : 0;
    return new Effort(7, 1, 1, 4 + rereading);
  }

  @Override
  public String technique() {
    return skipsRows()
        ? "top rows recomputed for touched partitions"
        : "top rows recomputed only where one of them is deleted";
  }

  @Override
  public String outcome(ToLongFunction<Table> sizes) {
    return "%s touched, %d recomputed"
        .formatted(Counts.of(sizes.applyAsLong(touched), "partition"), sizes.applyAsLong(stale));
  }
}
