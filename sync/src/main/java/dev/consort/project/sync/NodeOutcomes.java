package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Estimate;
import dev.consort.planner.Situation;
import dev.consort.planner.Statistics;
import dev.consort.planner.edits.EditExplanation;
import dev.consort.planner.equivalence.Equivalence;
import dev.consort.planner.equivalence.Renaming;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import dev.consort.project.SparseReports;
import dev.consort.project.Version;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells a write's story by relation. Each answers for the hidden nodes that it is computed from.
 * Reasons are put into words only for a plan, which few writes are asked for.
 */
final class NodeOutcomes {
  private final Program before;
  private final ProgramOutline outline;
  private final RelationParts parts;
  private final Situation situation;
  private final Renaming renaming;
  private final Map<String, Done> byNode = new HashMap<>();
  private boolean hasAdapted;
  private double computeMillis;
  private double recomputeMillis;

  private record Done(Method method, Supplier<NodeOutcome> story) {}

  NodeOutcomes(Program before, ProgramOutline outline, Situation situation, Renaming renaming) {
    this.before = before;
    this.outline = outline;
    this.parts = outline.parts();
    this.situation = situation;
    this.renaming = renaming;
  }

  void record(String node, Method method, Supplier<NodeOutcome> story) {
    byNode.put(node, new Done(method, story));
    hasAdapted |= method == Method.ADAPT;
  }

  void recordLoad(String node, String reason) {
    record(node, Method.LOAD, () -> NodeOutcome.loaded(reason));
  }

  /** Adds a stratum's run. One that was rebuilt saved nothing, whatever had been estimated. */
  void recordTime(Method method, Estimate estimate, double millis) {
    boolean hasRival = method != Method.RECOMPUTE && Double.isFinite(estimate.recomputeMillis());
    computeMillis += millis;
    recomputeMillis += hasRival ? estimate.recomputeMillis() : millis;
  }

  Version.Timing timing() {
    return new Version.Timing(Math.round(computeMillis), Math.round(recomputeMillis));
  }

  /** {@code after} has every node's statistics once the write is done. */
  SparseReports reports(Map<String, Statistics> after) {
    SortedSet<Integer> reached = new TreeSet<>();
    byNode.keySet().forEach(node -> reached.addAll(parts.answeringFor(node)));
    renaming.names().values().forEach(node -> reached.addAll(parts.answeringFor(node)));
    Map<String, RelationReport> touched = new LinkedHashMap<>();
    for (int position : reached) {
      RelationReport report = report(position);
      if (report.strategy() != Method.UNCHANGED) {
        touched.put(parts.of(position).get(0).name(), report);
      }
    }
    return new SparseReports(
        parts.relations(), touched, node -> Objects.requireNonNull(after.get(node)).rows());
  }

  /** The relations that are no longer defined, each losing all its rows. */
  List<RelationReport> removed() {
    return before.relations().stream()
        .filter(old -> outline.program().relation(old.name()).isEmpty())
        .map(old -> new RelationReport(old.name(), Method.UNCHANGED, 0, 0, storedRows(old)))
        .toList();
  }

  /** The relations in {@code rewritten} have another text, whether or not it means the same. */
  List<Plan.Entry> entries(boolean wasRun, Set<String> rewritten) {
    Stream<Plan.Entry> removed =
        removed().stream()
            .map(
                report ->
                    new Plan.Entry(
                        report,
                        Plan.Edit.REMOVED,
                        "no longer defined",
                        NodeOutcome.UNCHANGED.estimate(),
                        true,
                        EditExplanation.NONE));
    Stream<Plan.Entry> defined =
        IntStream.range(0, parts.relations().size())
            .mapToObj(position -> entry(position, wasRun, rewritten));
    return Stream.concat(removed, defined).toList();
  }

  private long storedRows(Relation old) {
    return situation.storedStatistics(renaming.newName(old.node())).orElseThrow().rows();
  }

  private RelationReport report(int position) {
    Relation relation = parts.relations().get(position);
    List<Node> nodes = parts.of(position);
    String node = nodes.get(0).name();
    long rows = situation.rows(node);
    boolean isRenamed = formerName(node).isPresent();
    boolean adapts = adapts(nodes);
    Method method = isRenamed ? Method.ADAPT : Method.UNCHANGED;
    for (Node part : nodes) {
      if (method(part).compareTo(method) > 0 && !(adapts && method(part) == Method.RECOMPUTE)) {
        method = method(part);
      }
    }
    // A curated source is computed from its given rows, but to users it is loaded like any other.
    if (relation.kind() == Relation.Kind.SOURCE && method != Method.UNCHANGED && !isRenamed) {
      method = Method.LOAD;
    }
    Delta delta = isRenamed ? new Delta(rows, 0) : situation.delta(node);
    return new RelationReport(relation.name(), method, rows, delta.inserted(), delta.deleted());
  }

  private Plan.Entry entry(int position, boolean wasRun, Set<String> rewritten) {
    RelationReport report = report(position);
    List<Node> nodes = parts.of(position);
    Node own = nodes.get(0);
    boolean adapts = adapts(nodes);
    NodeOutcome whole =
        formerName(own.name())
            .map(old -> NodeOutcome.of(Method.ADAPT, "renamed from " + old))
            .orElse(NodeOutcome.UNCHANGED);
    // The nodes of one cycle share a story, and a key's add nothing to it.
    Set<NodeOutcome> told =
        nodes.stream()
            .filter(part -> !part.role().settlesKeys())
            .map(part -> story(part.name()))
            .collect(Collectors.toCollection(HashSet::new));
    for (Node part : nodes) {
      NodeOutcome outcome = story(part.name());
      if (part.role().settlesKeys() && !told.add(outcome)) {
        continue;
      }
      outcome = part.role().settlesKeys() ? outcome.ofKey() : outcome;
      whole = whole.and(adapts && outcome.method() == Method.RECOMPUTE ? outcome.aside() : outcome);
    }
    if (report.strategy() == Method.LOAD) {
      String given = story(NodeRole.Kind.GIVEN.nameIn(own.name())).reason();
      whole = NodeOutcome.loaded(given.isEmpty() ? whole.reason() : given);
    }
    // A curated source counts as loaded, but its rows are derived, and so only estimated.
    boolean isExact =
        wasRun
            || report.strategy() == Method.UNCHANGED
            || (report.strategy() == Method.LOAD && own instanceof Node.Source);
    Plan.Edit edit = edit(nodes);
    String reason = whole.reason();
    if (edit == Plan.Edit.NONE && rewritten.contains(own.name())) {
      edit = Plan.Edit.EDITED;
      reason = reason.isEmpty() ? harmlessEdit(parts.relations().get(position)) : reason;
    }
    return new Plan.Entry(report, edit, reason, whole.estimate(), isExact, whole.explanation());
  }

  private String harmlessEdit(Relation relation) {
    boolean keepsColumns =
        before
            .relation(relation.name())
            .filter(old -> old.columns().equals(relation.columns()))
            .isPresent();
    return keepsColumns ? "text edited" : "columns renamed";
  }

  private Plan.Edit edit(List<Node> nodes) {
    String own = nodes.get(0).name();
    if (situation.stored(own).isEmpty() || formerName(own).isPresent()) {
      return Plan.Edit.ADDED;
    }
    return nodes.stream().allMatch(this::isUnedited) ? Plan.Edit.NONE : Plan.Edit.EDITED;
  }

  private boolean isUnedited(Node node) {
    return situation
        .stored(node.name())
        .filter(
            old ->
                old.equals(node)
                    || old.meaning().equals(node.meaning())
                    || Equivalence.holds(old, node))
        .isPresent();
  }

  private Optional<String> formerName(String node) {
    String old = renaming.oldName(node);
    return old.equals(node) ? Optional.empty() : before.relation(old).map(Relation::name);
  }

  /**
   * A relation is adapted if any part that reads its inputs is, whatever is then made of that. A
   * part that only rearranges hidden results counts where those were not redefined.
   */
  private boolean adapts(List<Node> nodes) {
    if (!hasAdapted) {
      return false;
    }
    List<Method> main =
        nodes.stream().filter(part -> readsInputs(part, nodes.get(0))).map(this::method).toList();
    return main.contains(Method.ADAPT)
        || (!main.contains(Method.RECOMPUTE)
            && nodes.stream().anyMatch(part -> method(part) == Method.ADAPT));
  }

  private boolean readsInputs(Node part, Node relation) {
    return part.reads().stream()
        .map(read -> outline.node(read).role())
        .anyMatch(
            read ->
                !read.owner().equals(relation.name()) || read.kind() == NodeRole.Kind.DERIVATIONS);
  }

  private Method method(Node node) {
    Done done = byNode.get(node.name());
    return done == null ? Method.UNCHANGED : done.method();
  }

  private NodeOutcome story(String node) {
    Done done = byNode.get(node);
    return done == null ? NodeOutcome.UNCHANGED : done.story().get();
  }
}
