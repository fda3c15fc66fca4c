package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Delta;
import dev.consort.planner.costs.Pace;
import dev.consort.planner.equivalence.Equivalence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The database partway through a write: what it held before, and what has happened so far. The
 * caller records each stratum's outcome before it plans the next. Only what happens is kept here,
 * so a situation costs nothing for the nodes that a write leaves alone.
 */
public final class Situation {
  /** How many leading binary digits of a size a plan may depend on. */
  private static final int ROUGH_BITS = 3;

  private final Map<String, Pace> storedPaces;
  private final Map<String, Pace> learntPaces = new HashMap<>();
  private final Map<String, List<Term>> inputChanges = new HashMap<>();
  private final Map<String, Touch> touched = new LinkedHashMap<>();
  private Set<String> stalled = Set.of();
  private Strata stored;
  private Map<String, Statistics> storedStatistics;

  /** What has happened to a node. One that was removed has no statistics. */
  private record Touch(@Nullable Statistics statistics, Delta delta, boolean isCreation) {}

  public Situation(
      List<Stratum> stored, Map<String, Statistics> statistics, Map<String, Pace> paces) {
    this(new Strata(stored), statistics, paces);
  }

  /** The maps are not copied, and must stay as they are. */
  public Situation(Strata stored, Map<String, Statistics> statistics, Map<String, Pace> paces) {
    this.stored = stored;
    this.storedStatistics = statistics;
    this.storedPaces = paces;
  }

  /** The program as it was before the write, under the names that its nodes have now. */
  public List<Stratum> storedStrata() {
    return stored.all();
  }

  public Stratum storedStratum(String node) {
    return Objects.requireNonNull(stored.holding(node), node).stratum();
  }

  public Optional<Statistics> storedStatistics(String node) {
    return Optional.ofNullable(storedStatistics.get(node));
  }

  /** The node of this name as it was defined before the write. */
  public Optional<Node> stored(String node) {
    return Optional.ofNullable(stored.node(node));
  }

  /** The relations that some stored nodes hold or are parts of. */
  String shownNames(Stream<String> nodes) {
    return nodes
        .map(name -> stored(name).map(Situation::shownName).orElse(name))
        .distinct()
        .collect(Collectors.joining(", "));
  }

  private static String shownName(Node node) {
    return node.role().kind() == NodeRole.Kind.CLOCK ? "the clock" : node.owner();
  }

  /** Whether the node's old rows have its present types, so that a change can relate the two. */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut: a grouped node works its types out.
  public boolean keepsShape(Node node) {
    Node old = stored.node(node.name());
    return old == node || (old != null && old.types().equals(node.types()));
  }

  public boolean isEdited(Stratum stratum) {
    StratumOutline outline = stored.holding(stratum.nodes().get(0).name());
    if (outline == null) {
      return true;
    }
    Stratum old = outline.stratum();
    return !(old.equals(stratum) || old.meansTheSameAs(stratum) || Equivalence.holds(old, stratum));
  }

  /** The stored stratum's outline, with its plans, if this is that very stratum. */
  @SuppressWarnings("ReferenceEquality") // Any other may differ, and is costly to compare.
  StratumOutline outline(Stratum stratum) {
    StratumOutline known = stored.holding(stratum.nodes().get(0).name());
    return known != null && known.stratum() == stratum ? known : new StratumOutline(stratum, 0);
  }

  public Statistics statistics(String node) {
    return Objects.requireNonNull(findStatistics(node), node);
  }

  /** Null for a node that has no table. */
  public @Nullable Statistics findStatistics(String node) {
    Touch touch = touched.get(node);
    return touch == null ? storedStatistics.get(node) : touch.statistics();
  }

  /** For estimates. Steps that are kept for later writes may depend only on {@link #roughRows}. */
  public long rows(String node) {
    Statistics statistics = findStatistics(node);
    return statistics == null ? 0 : statistics.rows();
  }

  /** The rows, less at most a fifth: a number that seldom moves from one write to the next. */
  public long roughRows(String node) {
    long rows = rows(node);
    int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(rows) - ROUGH_BITS);
    return rows >> dropped << dropped;
  }

  /** For estimates. Steps may depend only on {@link #gains} and {@link #loses}. */
  public Delta delta(String node) {
    Touch touch = touched.get(node);
    return touch == null ? Delta.NONE : touch.delta();
  }

  public boolean gains(String node) {
    return delta(node).inserted() > 0;
  }

  public boolean loses(String node) {
    return delta(node).deleted() > 0;
  }

  /** Whether this write gave the node a new table, so that it has no change to read. */
  public boolean isCreated(String node) {
    Touch touch = touched.get(node);
    return touch != null && touch.isCreation();
  }

  /** Whether the node's change table holds rows of this write. */
  public boolean hasChange(String node) {
    Touch touch = touched.get(node);
    return touch != null
        && !touch.isCreation()
        && !touch.delta().isEmpty()
        && touch.statistics() != null;
  }

  /** The nodes of which something has been recorded, in the order in which it first was. */
  public Set<String> touched() {
    return Collections.unmodifiableSet(touched.keySet());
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
  public Pace pace(String node) {
    Pace pace = learntPaces.get(node);
    pace = pace == null ? storedPaces.get(node) : pace;
    return pace == null ? Pace.UNKNOWN : pace;
  }

  void recordPace(String node, Pace pace) {
    learntPaces.put(node, pace);
  }

  public void recordChange(String node, Delta delta, List<Boolean> nullable) {
    Statistics after = statistics(node).after(delta).admitting(nullable);
    touched.put(node, new Touch(after, delta, isCreated(node)));
  }

  public void recordCreation(String node, long rows, List<Boolean> nullable) {
    touched.put(node, new Touch(new Statistics(rows, nullable), new Delta(rows, rows(node)), true));
  }

  /**
   * A stored source's rows have been copied to a new source. From here on the copy counts as
   * stored, and the original as a bag that was derived from it, so that it can be adapted.
   */
  public void recordCopy(Node.Source original, Node.Source copy) {
    Term all = Term.copying(Atom.scan(copy.name()), copy.types());
    List<Stratum> strata = new ArrayList<>(stored.all());
    int place = strata.indexOf(storedStratum(original.name()));
    strata.set(
        place, new Stratum.Single(new Node.Bag(original.name(), original.types(), List.of(all))));
    strata.add(place, new Stratum.Single(copy));
    stored = new Strata(strata);
    Statistics copied = statistics(copy.name());
    storedStatistics = new HashMap<>(storedStatistics);
    storedStatistics.put(copy.name(), copied);
    touched.put(copy.name(), new Touch(copied, Delta.NONE, false));
  }

  /**
   * Names the stored nodes whose rows do not follow from their inputs, so that no rewriting uses
   * them.
   */
  public void recordStalled(Set<String> nodes) {
    stalled = nodes;
  }

  public boolean wasStalled(String node) {
    return stalled.contains(node);
  }

  public void recordRemoval(String node) {
    touched.put(node, new Touch(null, new Delta(0, rows(node)), false));
  }

  /** The statistics of every node that has a table. */
  public Map<String, Statistics> allStatistics() {
    Map<String, Statistics> all = new HashMap<>(storedStatistics);
    touched.forEach((node, touch) -> all.compute(node, (name, old) -> touch.statistics()));
    return all;
  }

  /** What a stratum's plans can ask about, in a copy that nothing later is recorded in. */
  Situation asNowFor(StratumOutline outline) {
    Situation copy = new Situation(stored, Map.of(), Map.of());
    for (List<String> nodes : List.of(outline.inputs(), outline.stratum().names())) {
      for (String node : nodes) {
        copy.touched.put(node, new Touch(statistics(node), delta(node), isCreated(node)));
      }
    }
    return copy;
  }
}
