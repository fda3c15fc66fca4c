package dev.consort.planner;

import dev.consort.algebra.Node;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The derived strata that a write has yet to look at. Each comes after all that it reads. */
public final class StratumQueue {
  private static final Comparator<StratumOutline> IN_ORDER =
      Comparator.comparingInt(StratumOutline::position);

  private final Strata strata;
  private final NavigableSet<StratumOutline> waiting = new TreeSet<>(IN_ORDER);

  public StratumQueue(Strata strata) {
    this.strata = strata;
  }

  public void addAll() {
    for (StratumOutline outline : strata.outlines()) {
      if (!(outline.stratum().nodes().get(0) instanceof Node.Source)) {
        waiting.add(outline);
      }
    }
  }

  /** Adds the stratum that holds a node. */
  public void add(String node) {
    waiting.add(Objects.requireNonNull(strata.holding(node), node));
  }

  public void addReadersOf(String node) {
    for (StratumOutline reader : strata.reading(node)) {
      waiting.add(reader);
    }
  }

  /** Takes the first, or gives null once there is none. */
  public @Nullable StratumOutline next() {
    return waiting.pollFirst();
  }
}
