package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A program's strata, indexed so that a write looks only at those which its change reaches. It
 * keeps the plans that were made for them, so it is for one thread at a time.
 */
public final class Strata {
  private final List<Stratum> all;
  private final List<StratumOutline> outlines = new ArrayList<>();
  private final Map<String, StratumOutline> byNode = new HashMap<>();
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private @Nullable Map<String, List<StratumOutline>> readers;

  /** Each stratum must come after all that it reads. */
  public Strata(List<Stratum> strata) {
    this.all = List.copyOf(strata);
    for (Stratum stratum : strata) {
      var outline = new StratumOutline(stratum, outlines.size());
      outlines.add(outline);
      for (Node node : stratum.nodes()) {
        byNode.put(node.name(), outline);
        nodes.put(node.name(), node);
      }
    }
  }

  public List<Stratum> all() {
    return all;
  }

  /** Every node by name, each after all that it reads. */
  public Map<String, Node> nodes() {
    return Collections.unmodifiableMap(nodes);
  }

  public @Nullable Node node(String name) {
    return nodes.get(name);
  }

  @Nullable StratumOutline holding(String node) {
    return byNode.get(node);
  }

  List<StratumOutline> outlines() {
    return outlines;
  }

  /** The later strata that read a node. */
  List<StratumOutline> reading(String node) {
    if (readers == null) {
      readers = new HashMap<>();
      for (StratumOutline outline : outlines) {
        for (String input : outline.inputs()) {
          readers.computeIfAbsent(input, unused -> new ArrayList<>()).add(outline);
        }
      }
    }
    return readers.getOrDefault(node, List.of());
  }
}
