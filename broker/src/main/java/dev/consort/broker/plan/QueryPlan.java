package dev.consort.broker.plan;

import dev.consort.broker.index.Condition;
import dev.consort.broker.index.SubscriptionIndex;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Item;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to answer every query that has one body, whatever its constants. Immutable. */
public final class QueryPlan {
  private final Operator root;
  private final List<Requirement> requirements;
  private final List<List<Integer>> guards;
  private final List<PathState> paths;

  QueryPlan(
      Operator root,
      List<Requirement> requirements,
      List<List<Integer>> guards,
      List<PathState> paths) {
    this.root = root;
    this.requirements = requirements;
    this.guards = guards;
    this.paths = paths;
  }

  /** Whether a result is neither empty, nor {@code false}, nor an empty array. */
  public static boolean isDelivered(List<Item> result) {
    if (result.size() == 1 && result.get(0) instanceof Item.NewArray array) {
      return !array.members().isEmpty();
    }
    return result.size() == 1
        ? !(result.get(0) instanceof Atomic.Bool bool) || bool.value()
        : !result.isEmpty();
  }

  public List<Item> evaluate(PlanFrame frame) {
    return root.evaluate(frame);
  }

  /** The conditions of one subscription, in the order by which guards and semijoins number them. */
  public List<Condition> acquireConditions(SubscriptionIndex index, List<Atomic> constants) {
    return requirements.stream()
        .map(
            r ->
                index.acquire(
                    r.probe(), r.relation(), r.constant() < 0 ? null : constants.get(r.constant())))
        .toList();
  }

  /** The path of the one node inside which two conditions must both hold, if there is one. */
  public @Nullable PathState holderOf(int one, int other) {
    return requirements.get(one).holderWith(requirements.get(other));
  }

  public List<List<Integer>> guards() {
    return guards;
  }

  /** The states that the plan holds in the automaton, once for each time that it acquired one. */
  public List<PathState> paths() {
    return paths;
  }

  public String describeCondition(int number, List<Atomic> constants) {
    return requirements.get(number).describe(constants);
  }

  /** The operators, a line each, with one subscription's constants filled in. */
  public List<String> describe(List<Atomic> constants) {
    Outline outline = new Outline(constants, number -> describeCondition(number, constants));
    root.describe(outline);
    return outline.lines();
  }
}
