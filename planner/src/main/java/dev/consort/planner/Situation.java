package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Delta;
import dev.consort.planner.costs.Pace;
import dev.consort.planner.equivalence.Equivalence;
import java.util.ArrayList;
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
  private final List<Stratum> stored;
  private final Map<String, Statistics> storedStatistics;
  private final Map<String, Pace> paces;
  private final Map<String, List<Term>> inputChanges = new HashMap<>();
  private final Map<String, Node> storedNodes = new HashMap<>();
  private final Map<String, Stratum> storedStrata = new HashMap<>();
  private final Map<String, Statistics> statistics;
  private final Map<String, Delta> deltas = new TreeMap<>();
  private final Set<String> created = new TreeSet<>();

  public Situation(
      List<Stratum> stored, Map<String, Statistics> statistics, Map<String, Pace> paces) {
    this.stored = new ArrayList<>(stored);
    this.storedStatistics = new TreeMap<>(statistics);
    this.statistics = new TreeMap<>(statistics);
    this.paces = new TreeMap<>(paces);
    stored.forEach(this::index);
  }

  private void index(Stratum stratum) {
    for (Node node : stratum.nodes()) {
      storedNodes.put(node.name(), node);
      storedStrata.put(node.name(), stratum);
    }
  }

  /** The program as it was before the write, under the names that its nodes have now. */
  public List<Stratum> storedStrata() {
    return Collections.unmodifiableList(stored);
  }

  public Stratum storedStratum(String node) {
    return Objects.requireNonNull(storedStrata.get(node), node);
  }

  public Optional<Statistics> storedStatistics(String node) {
    return Optional.ofNullable(storedStatistics.get(node));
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
    return old == null
        || !(old.equals(stratum) || old.meansTheSameAs(stratum) || Equivalence.holds(old, stratum));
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
    return !isCreated(node) && !delta(node).isEmpty() && statistics.containsKey(node);
  }

  /** The change of a node's input: by the product rule, unless its definition was edited. */
  public List<Term> inputChange(Node node) {
    List<Term> edited = inputChanges.get(node.name());
    return edited == null ? ProductRule.change(node.input(), this) : edited;
  }

  public void recordInputChange(String node, List<Term> change) {
    inputChanges.put(node, change);
  }

  /** A stratum's is kept under its first node. */
  Pace pace(Stratum stratum) {
    return paces.getOrDefault(stratum.nodes().get(0).name(), Pace.UNKNOWN);
  }

  void recordPace(Stratum stratum, Pace pace) {
    paces.put(stratum.nodes().get(0).name(), pace);
  }

  public Map<String, Pace> allPaces() {
    return Collections.unmodifiableMap(paces);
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

  /**
   * A stored source's rows have been copied to a new source. From here on the copy counts as
   * stored, and the original as a bag that was derived from it, so that it can be adapted.
   */
  public void recordCopy(Node.Source original, Node.Source copy) {
    Term all = Term.copying(Atom.scan(copy.name()), copy.types());
    List<Stratum> pair =
        List.of(
            new Stratum.Single(copy),
            new Stratum.Single(new Node.Bag(original.name(), original.types(), List.of(all))));
    int place = stored.indexOf(storedStratum(original.name()));
    stored.remove(place);
    stored.addAll(place, pair);
    pair.forEach(this::index);
    storedStatistics.put(copy.name(), statistics(copy.name()));
    created.remove(copy.name());
    deltas.remove(copy.name());
  }

  public void recordRemoval(String node) {
    deltas.put(node, new Delta(0, rows(node)));
    statistics.remove(node);
    paces.remove(node);
  }

  public Map<String, Statistics> allStatistics() {
    return Collections.unmodifiableMap(statistics);
  }
}
