package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Situation;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a write's story by relation. Each answers for the hidden nodes that it is computed from.
 */
final class Outcomes {
  private final Program before;

  private final Situation situation;
  private final Map<String, Node> nodes;
  private final Map<String, Relation> relations = new HashMap<>();
  private final Map<String, Outcome> byNode = new HashMap<>();

  Outcomes(Program before, Program program, Situation situation) {
    this.before = before;

    this.situation = situation;
    this.nodes = program.nodes();
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
  }

  void record(String node, Outcome outcome) {
    byNode.put(node, outcome);
  }

  List<RelationReport> reports() {
    return ordered().map(relation -> report(relation, outcome(relation).method())).toList();
  }

  List<Plan.Entry> entries(boolean wasRun) {
    Stream<Plan.Entry> removed =
        before.relations().stream()
            .filter(old -> !relations.containsKey(old.node()))
            .map(
                old ->
                    new Plan.Entry(
                        report(old, Method.UNCHANGED),
                        Plan.Edit.REMOVED,
                        "no longer defined",
                        Outcome.UNCHANGED.estimate(),
                        true));
    return Stream.concat(removed, ordered().map(relation -> entry(relation, wasRun))).toList();
  }

  private Stream<Relation> ordered() {
    return nodes.keySet().stream().filter(relations::containsKey).map(relations::get);
  }

  private Plan.Entry entry(Relation relation, boolean wasRun) {
    Outcome outcome = outcome(relation);
    boolean isExact =
        wasRun || outcome.method() == Method.LOAD || outcome.method() == Method.UNCHANGED;
    return new Plan.Entry(
        report(relation, outcome.method()),
        edit(relation),
        outcome.reason(),
        outcome.estimate(),
        isExact);
  }

  private Plan.Edit edit(Relation relation) {
    if (situation.stored(relation.node()).isEmpty()) {
      return Plan.Edit.ADDED;
    }
    boolean isEdited =
        withHidden(relation).stream()
            .anyMatch(
                node ->
                    situation
                        .stored(node.name())
                        .filter(old -> old.equals(node) || old.meaning().equals(node.meaning()))
                        .isEmpty());
    return isEdited ? Plan.Edit.EDITED : Plan.Edit.NONE;
  }

  private RelationReport report(Relation relation, Method method) {
    Delta delta = situation.delta(relation.node());
    return new RelationReport(
        relation.name(),
        method,
        situation.rows(relation.node()),
        delta.inserted(),
        delta.deleted());
  }

  private Outcome outcome(Relation relation) {
    Outcome outcome =
        withHidden(relation).stream()
            .map(node -> byNode.getOrDefault(node.name(), Outcome.UNCHANGED))
            .reduce(Outcome::and)
            .orElseThrow();
    // A curated source is computed from its given rows, but to users it is loaded like any other.
    return relation.kind() == Relation.Kind.SOURCE && outcome.method() != Method.UNCHANGED
        ? Outcome.loaded(outcome.reason())
        : outcome;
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
        if (!relations.containsKey(name) && !(read instanceof Node.Source) && seen.add(name)) {
          found.add(read);
        }
      }
    }
    return found;
  }
}
