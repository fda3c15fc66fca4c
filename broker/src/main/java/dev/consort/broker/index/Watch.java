package dev.consort.broker.index;

import dev.consort.broker.paths.PathState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subscription as the index knows it: the conditions without which it delivers nothing. */
public abstract class Watch {
  private final long order;
  final Condition[] conditions;

  /** All guards must hold, and one holds if any of the conditions that it numbers does. */
  final List<List<Integer>> guards;

  /** The guard under which the subscription is filed; empty if every message is to be tried. */
  List<Integer> trigger = List.of();

  /** Set if the trigger is a lower bound, filed together with an upper one. */
  Intervals.@Nullable Filing filing;

  protected Watch(long order, List<Condition> conditions, List<List<Integer>> guards) {
    this.order = order;
    this.conditions = conditions.toArray(new Condition[0]);
    this.guards = guards;
  }

  /**
   * The path of the one node inside which two of its conditions must both hold, if there is one.
   */
  protected @Nullable PathState holderOf(int one, int other) {
    return null;
  }

  public final Condition condition(int number) {
    return conditions[number];
  }

  public final List<Integer> trigger() {
    return trigger;
  }

  final long order() {
    return order;
  }
}
