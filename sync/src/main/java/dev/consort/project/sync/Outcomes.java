package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Estimate;
import dev.consort.planner.Situation;
import dev.consort.planner.edits.Explanation;
import dev.consort.planner.equivalence.Equivalence;
import dev.consort.planner.equivalence.Renaming;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import dev.consort.project.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a write's story by relation. Each answers for the hidden nodes that it is computed from.
 */
final class Outcomes {
  private final Program before;
  private final Situation situation;
  private final Renaming renaming;
  private final Map<String, Node> nodes;
  private final Map<String, Relation> relations = new HashMap<>();
  private final Map<String, Outcome> byNode = new HashMap<>();
  private double computeMillis;
  private double recomputeMillis;

  Outcomes(Program before, Program program, Situation situation, Renaming renaming) {
    this.renaming = renaming;
    this.before = before;
    this.situation = situation;
    this.nodes = program.nodes();
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
  }

  void record(String node, Outcome outcome) {
    byNode.put(node, outcome);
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

  List<RelationReport> reports() {
    return ordered().map(relation -> report(relation, outcome(relation).method())).toList();
  }

  /** The relations that are no longer defined, each losing all its rows. */
  List<RelationReport> removed() {
    return before.relations().stream()
        .filter(old -> !relations.containsKey(old.node()))
        .map(old -> new RelationReport(old.name(), Method.UNCHANGED, 0, 0, storedRows(old)))
        .toList();
  }

  private long storedRows(Relation old) {
    return situation.storedStatistics(renaming.newName(old.node())).orElseThrow().rows();
  }

  List<Plan.Entry> entries(boolean wasRun) {
    Stream<Plan.Entry> removed =
        removed().stream()
            .map(
                report ->
                    new Plan.Entry(
                        report,
                        Plan.Edit.REMOVED,
                        "no longer defined",
                        Outcome.UNCHANGED.estimate(),
                        true,
                        Explanation.NONE));
    return Stream.concat(removed, ordered().map(relation -> entry(relation, wasRun))).toList();
  }

  private Stream<Relation> ordered() {
    return nodes.keySet().stream().filter(relations::containsKey).map(relations::get);
  }

  private Plan.Entry entry(Relation relation, boolean wasRun) {
    Outcome outcome = outcome(relation);
    // A curated source counts as loaded, but its rows are derived, and so only estimated.
    boolean isExact =
        wasRun
            || outcome.method() == Method.UNCHANGED
            || (outcome.method() == Method.LOAD
                && nodes.get(relation.node()) instanceof Node.Source);
    return new Plan.Entry(
        report(relation, outcome.method()),
        edit(relation),
        outcome.reason(),
        outcome.estimate(),
        isExact,
        outcome.explanation());
  }

  private Plan.Edit edit(Relation relation) {
    if (situation.stored(relation.node()).isEmpty() || formerName(relation).isPresent()) {
      return Plan.Edit.ADDED;
    }
    boolean isEdited =
        withHidden(relation).stream()
            .anyMatch(
                node ->
                    situation
                        .stored(node.name())
                        .filter(
                            old ->
                                old.equals(node)
                                    || old.meaning().equals(node.meaning())
                                    || Equivalence.holds(old, node))
                        .isEmpty());
    return isEdited ? Plan.Edit.EDITED : Plan.Edit.NONE;
  }

  private RelationReport report(Relation relation, Method method) {
    Delta delta =
        formerName(relation).isPresent()
            ? new Delta(situation.rows(relation.node()), 0)
            : situation.delta(relation.node());
    return new RelationReport(
        relation.name(),
        method,
        situation.rows(relation.node()),
        delta.inserted(),
        delta.deleted());
  }

  private Optional<String> formerName(Relation relation) {
    String old = renaming.oldName(relation.node());
    return old.equals(relation.node())
        ? Optional.empty()
        : before.relation(old).map(Relation::name);
  }

  /**
   * A relation is adapted if any part that reads its inputs is, whatever is then made of that. A
   * part that only rearranges hidden results counts where those were not redefined.
   */
  private Outcome outcome(Relation relation) {
    List<Node> parts = withHidden(relation);
    Method main =
        parts.stream()
            .filter(node -> readsInputs(node, relation))
            .map(node -> outcome(node).method())
            .max(
                Comparator.comparing((Method method) -> method == Method.ADAPT)
                    .thenComparing(method -> method))
            .orElse(Method.UNCHANGED);
    boolean adapts =
        main == Method.ADAPT
            || (main != Method.RECOMPUTE
                && parts.stream().anyMatch(node -> outcome(node).method() == Method.ADAPT));
    Outcome whole =
        formerName(relation)
            .map(old -> Outcome.of(Method.ADAPT, "renamed from " + old))
            .orElse(Outcome.UNCHANGED);
    for (Node part : parts) {
      Outcome outcome = outcome(part);
      whole = whole.and(adapts && outcome.method() == Method.RECOMPUTE ? outcome.aside() : outcome);
    }
    // A curated source is computed from its given rows, but to users it is loaded like any other.
    return relation.kind() == Relation.Kind.SOURCE
            && whole.method() != Method.UNCHANGED
            && formerName(relation).isEmpty()
        ? Outcome.loaded(loadReason(relation).orElse(whole.reason()))
        : whole;
  }

  private Optional<String> loadReason(Relation source) {
    return Optional.ofNullable(byNode.get(NodeRole.Kind.GIVEN.nameIn(source.node())))
        .map(Outcome::reason)
        .filter(reason -> !reason.isEmpty());
  }

  private boolean readsInputs(Node part, Relation relation) {
    return part.reads().stream()
        .map(read -> Objects.requireNonNull(nodes.get(read)).role())
        .anyMatch(
            read ->
                !read.owner().equals(relation.node()) || read.kind() == NodeRole.Kind.DERIVATIONS);
  }

  private Outcome outcome(Node node) {
    Outcome outcome = byNode.getOrDefault(node.name(), Outcome.UNCHANGED);
    return node.role().kind() == NodeRole.Kind.KEY ? outcome.ofKey() : outcome;
  }

  /**
   * The relation's node, then the hidden derived ones that it reads, directly or through others.
   */
  private List<Node> withHidden(Relation relation) {
    List<Node> found = new ArrayList<>(List.of(Objects.requireNonNull(nodes.get(relation.node()))));
    Set<String> seen = new HashSet<>();
    for (int next = 0; next < found.size(); next++) {
      for (String name : found.get(next).reads()) {
        Node read = Objects.requireNonNull(nodes.get(name));
        if (!relations.containsKey(name)
            && !(read instanceof Node.Source)
            && !isPartOfAnother(read, relation)
            && seen.add(name)) {
          found.add(read);
        }
      }
    }
    return found;
  }

  /** Rules read a relation's marked rows, but it is that relation which answers for them. */
  private static boolean isPartOfAnother(Node hidden, Relation reader) {
    return !hidden.owner().equals(reader.node()) && !hidden.role().servesReaders();
  }
}
