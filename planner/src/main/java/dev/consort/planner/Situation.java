package dev.consort.planner;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.program.Program;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The database partway through a write: what it held before, and what has happened so far. The
 * caller records each stratum's outcome before it plans the next.
 */
public final class Situation {
  private final Map<String, Node> storedNodes;
  private final Map<String, Stratum> storedStrata = new HashMap<>();
  private final Map<String, Statistics> statistics;
  private final Map<String, Delta> deltas = new TreeMap<>();
  private final Set<String> created = new TreeSet<>();

  public Situation(Program stored, Map<String, Statistics> statistics) {
    this.storedNodes = stored.nodes();
    this.statistics = new TreeMap<>(statistics);
    for (Stratum stratum : stored.strata()) {
      stratum.names().forEach(name -> storedStrata.put(name, stratum));
    }
  }

  /** The node of this name as it was defined before the write. */
  public Optional<Node> stored(String node) {
    return Optional.ofNullable(storedNodes.get(node));
  }

  /** Whether the node's old rows have its present types, so that a change can relate the two. */
  public boolean keepsShape(Node node) {
    return stored(node.name()).filter(old -> old.types().equals(node.types())).isPresent();
  }

  public boolean isEdited(Stratum stratum) {
    Stratum old = storedStrata.get(stratum.names().get(0));
    return old == null || !(old.equals(stratum) || old.meansTheSameAs(stratum));
  }

  public Statistics statistics(String node) {
    return Objects.requireNonNull(statistics.get(node), node);
  }

  public long rows(String node) {
    return statistics.containsKey(node) ? statistics(node).rows() : 0;
  }

  public Delta delta(String node) {
    return deltas.getOrDefault(node, Delta.NONE);
  }

  /** Whether this write gave the node a new table, so that it has no change to read. */
  public boolean isCreated(String node) {
    return created.contains(node);
  }

  /** Whether the node's change table holds rows of this write. */
  public boolean hasChange(String node) {
    return !isCreated(node) && !delta(node).isEmpty();
  }

  public void recordChange(String node, Delta delta, List<Boolean> nullable) {
    deltas.put(node, delta);
    statistics.put(node, statistics(node).after(delta).admitting(nullable));
  }

  public void recordCreation(String node, long rows, List<Boolean> nullable) {
    created.add(node);
    deltas.put(node, new Delta(rows, rows(node)));
    statistics.put(node, new Statistics(rows, nullable));
  }

  public void recordRemoval(String node) {
    deltas.put(node, new Delta(0, rows(node)));
    statistics.remove(node);
  }

  public Map<String, Statistics> allStatistics() {
    return Collections.unmodifiableMap(statistics);
  }
}
