package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.Maintenance;
import dev.consort.planner.Nullability;
import dev.consort.planner.Rebuild;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a fixpoint's plans together: retract, revive and grow, then pass on the net change. */
public final class FixpointMaintenance implements Maintenance {
  /** About as many waves or rounds as take the time of one closure query over the same rows. */
  private static final long PATIENT_ROUNDS = 40;

  private final Recursion recursion;
  private final boolean closes;
  private final Optional<PartitionShortcut> partitions;
  private final Strategy strategy;

  private FixpointMaintenance(
      List<Node.Distinct> members,
      Nullability nullability,
      Situation situation,
      Traits traits,
      Strategy strategy) {
    this.recursion = new Recursion(members, nullability, situation);
    this.closes = traits.can(Traits.Ability.CLOSURES) && recursion.isPlainClosure();
    this.partitions = closes ? PartitionShortcut.of(recursion) : Optional.empty();
    this.strategy = strategy;
  }

  public static FixpointMaintenance of(
      Stratum.Fixpoint fixpoint,
      Nullability nullability,
      Situation situation,
      Traits traits,
      Strategy strategy) {
    List<Node.Distinct> members =
        fixpoint.nodes().stream()
            .map(node -> node.withInput(nullability.sharpen(node.input())))
            .toList();
    return new FixpointMaintenance(members, nullability, situation, traits, strategy);
  }

  @Override
  public List<Step> build() {
    if (recursion.keepsBest()) {
      return new Improvement(recursion).build();
    }
    if (closes) {
      Node member = recursion.members().get(0);
      Query rows = recursion.closure(recursion.ranked(recursion.baseTerms(member)));
      // Sorted rows compress so well that every later pass over them is about four times faster.
      return List.of(new Step.Compute(Table.fresh(member.name()), new Query.Sorted(rows)));
    }
    List<Step> steps = new ArrayList<>();
    for (Node member : recursion.members()) {
      steps.add(
          new Step.Compute(Table.fresh(member.name()), Query.tallied(member.types(), List.of())));
    }
    steps.addAll(
        new Growth(recursion, Table::fresh, false, false)
            .steps(member -> recursion.ranked(recursion.baseTerms(member)), null));
    return steps;
  }

  @Override
  public List<Step> maintain() {
    return adapt(Map.of(), Map.of());
  }

  /**
   * As {@link #maintain}, for stored rows that follow other rules than the members' own.
   *
   * @param gained per member, derivations of the new state that the old rules lack
   * @param lost per member, at least the derivations of the old state that the new rules lack
   */
  public List<Step> adapt(Map<String, List<Term>> gained, Map<String, List<Term>> lost) {
    OutsideChanges outside = new OutsideChanges(recursion.situation(), gained, lost);
    if (recursion.keepsBest()) {
      return new Improvement(recursion).maintain(outside);
    }
    List<Step> inWaves = inWaves(outside);
    return partitions.map(shortcut -> shortcut.steps(outside, inWaves)).orElse(inWaves);
  }

  @Override
  public Effort effort(Situation now) {
    if (recursion.keepsBest()) {
      // Most rows are improved on several times before they settle.
      return new Effort(50, 14, 10, 8);
    }
    return partitions.isPresent() ? new Effort(8, 4, 3, 8) : new Effort(40, 12, 3, 8);
  }

  private List<Step> inWaves(OutsideChanges outside) {
    Retraction retraction = new Retraction(recursion, Retraction.DEAD);
    List<Step> steps =
        new ArrayList<>(retraction.steps(outside::lost, patience(member -> List.of())));
    steps.addAll(
        new Growth(recursion, Table::rows, true, false)
            .steps(
                member ->
                    Stream.concat(
                            retraction.successors(member).stream(),
                            recursion.ranked(outside.gained(member)).stream())
                        .toList(),
                patience(FixpointMaintenance::addedMinusDead)));
    for (Node member : recursion.members()) {
      steps.add(
          new Step.Compute(
              Table.change(member.name()), Query.net(member.types(), addedMinusDead(member))));
    }
    return steps;
  }

  /**
   * No statistic says how deep a change will run. Where one query can rebuild the closure, {@code
   * auto} gives up on waves once they have cost about as much.
   *
   * @param doneSoFar what has by then been added to a member's stored rows
   */
  private Step.@Nullable Bound patience(Function<Node, List<Term>> doneSoFar) {
    if (!closes || strategy != Strategy.AUTO) {
      return null;
    }
    Node member = recursion.members().get(0);
    List<Term> change =
        Stream.concat(Rebuild.difference(member).stream(), doneSoFar.apply(member).stream())
            .toList();
    List<Step> instead = new ArrayList<>(build());
    instead.add(new Step.Compute(Table.change(member.name()), Query.net(member.types(), change)));
    instead.add(Rebuild.install(member));
    return new Step.Bound(PATIENT_ROUNDS, Long.MAX_VALUE, instead);
  }

  private static List<Term> addedMinusDead(Node member) {
    return List.of(
        Term.copying(Atom.scan(new Table(member.name(), Growth.ADDED)), member.types()),
        Term.copying(Atom.scan(new Table(member.name(), Retraction.DEAD)), member.types())
            .times(-1));
  }
}
