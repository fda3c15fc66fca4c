package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The plans that were made for changes of data under one stratum, by all that their steps depend
 * on. A like change gets the very same list of steps, so an engine can keep what it compiled.
 */
final class KnownPlans {
  /** A stratum of k inputs can meet 4^k kinds of change. */
  private static final int MOST_KEPT = 64;

  private final StratumOutline outline;
  private final Map<Circumstances, ChangePlans> known = new HashMap<>();
  private @Nullable Traits knownFor;

  /**
   * All that the steps may depend on, beside the engine's traits.
   *
   * @param flags whether each input gains rows and loses rows, and which columns can hold nulls
   * @param sizes the rough size of each of the stratum's own nodes
   */
  private record Circumstances(BitSet flags, List<Long> sizes, Strategy strategy) {}

  KnownPlans(StratumOutline outline) {
    this.outline = outline;
  }

  ChangePlans find(Situation situation, Traits traits, Strategy strategy) {
    if (!traits.equals(knownFor)) {
      known.clear();
      knownFor = traits;
    }
    Circumstances now = circumstances(situation, strategy);
    ChangePlans plans = known.get(now);
    if (plans == null) {
      if (known.size() == MOST_KEPT) {
        known.clear();
      }
      plans = new ChangePlans(outline, situation, traits, strategy);
      known.put(now, plans);
    } else {
      assert plans.areLike(new ChangePlans(outline, situation, traits, strategy), situation)
          : "the plans of " + outline.stratum().names() + " depend on more than their key";
    }
    return plans;
  }

  private Circumstances circumstances(Situation situation, Strategy strategy) {
    BitSet flags = new BitSet();
    int next = 0;
    for (String input : outline.inputs()) {
      flags.set(next++, situation.gains(input));
      flags.set(next++, situation.loses(input));
      next = set(flags, next, situation.statistics(input).nullable());
    }
    List<? extends Node> nodes = outline.stratum().nodes();
    List<Long> sizes = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      next = set(flags, next, situation.statistics(node.name()).nullable());
      sizes.add(situation.roughRows(node.name()));
    }
    return new Circumstances(flags, sizes, strategy);
  }

  private static int set(BitSet flags, int first, List<Boolean> values) {
    for (int index = 0; index < values.size(); index++) {
      if (values.get(index)) {
        flags.set(first + index);
      }
    }
    return first + values.size();
  }
}
