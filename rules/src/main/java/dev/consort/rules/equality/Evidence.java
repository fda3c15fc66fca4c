package dev.consort.rules.equality;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Relation;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What one layer's equalities read in place of the relations that they change: the same rules over
 * unmerged rows, without keys. A node that reads nothing merged serves as it is.
 *
 * <p>Where merges can give more pairs, the rules join across them through {@link Exchanges}, in an
 * ordinary recursion. That merges every class, even one in conflict, and so finds the pairs that
 * are <em>possible</em>. A {@link SecondPass} then takes out those that rest on a conflict.
 */
final class Evidence {
  final EqualityLayers.Layer layer;
  final Exchanges exchanges;

  /** The node that each copy is of. */
  final Map<String, String> models = new HashMap<>();

  /** The terms of each rule that joins across merges, with all that can fail in them. */
  final Map<String, List<Term>> feedingBack = new TreeMap<>();

  private final EqualityNodes program;
  private final Substitutions substitutions;
  private final Set<String> changed;
  private final CopiedPolicies policies;
  private final Deque<String> undefined = new ArrayDeque<>();

  /** {@code changed} are the nodes that the layer's substitutions reach. */
  Evidence(
      EqualityLayers.Layer layer,
      EqualityNodes program,
      Substitutions substitutions,
      Set<String> changed,
      CopiedPolicies policies,
      UnknownKinds kinds) {
    this.layer = layer;
    this.program = program;
    this.substitutions = substitutions;
    this.changed = changed;
    this.policies = policies;
    this.exchanges = new Exchanges(layer, program, kinds, policies);
  }

  /** Makes the layer's rules read the evidence. The possible pairs go into copies of them. */
  void define() {
    Map<String, List<Term>> rules = new TreeMap<>();
    for (EqualitySet set : layer.sets()) {
      set.rules().forEach(rule -> rules.put(rule, reading(program.node(rule).input())));
    }
    while (!undefined.isEmpty()) {
      define(undefined.remove());
    }
    Set<String> crossing = program.downstream(exchanges.byNode().keySet(), node -> false);
    rules.forEach(
        (rule, terms) -> {
          Node reading = program.node(rule).withInput(terms);
          if (Collections.disjoint(reading.reads(), crossing)) {
            program.put(new SparsePairs(program, policies).of(reading));
          } else {
            List<Term> ordered =
                terms.stream().flatMap(term -> Pairs.ordered(term).stream()).toList();
            feedingBack.put(rule, ordered);
            models.put(nameOf(rule), rule);
            put(rule, ordered);
          }
        });
    for (EqualitySet set : feedsBack() ? layer.sets() : List.<EqualitySet>of()) {
      new StandIns(set, program, "")
          .define(
              set.rules().stream().map(rule -> program.pairsIn(pairsOf(rule), rule)).toList(),
              all -> all,
              exchanges.needsEveryHub());
    }
  }

  boolean feedsBack() {
    return !feedingBack.isEmpty();
  }

  /** The node of a rule's possible pairs. */
  String pairsOf(String rule) {
    return feedingBack.containsKey(rule) ? nameOf(rule) : rule;
  }

  private List<Term> reading(List<Term> terms) {
    return terms.stream()
        .map(term -> exchanges.into(term.mapTables(this::read), term, changed))
        .toList();
  }

  private Table read(Table table) {
    String node = table.node();
    String passed = substitutions.inputOf(node).orElse(null);
    if (!changed.contains(node)) {
      return table;
    }
    if (passed != null) {
      return policies.filter(node) ? Table.rows(copyOf(node)) : read(Table.rows(passed));
    }
    return substitutions.postpone(node, changed, Predicate.not(policies.governed()::contains))
        ? table
        : Table.rows(copyOf(node));
  }

  private String copyOf(String node) {
    if (models.put(nameOf(node), node) == null) {
      program.putLike(node, nameOf(node), NodeRole.Kind.EQUATED, List.of());
      undefined.add(node);
    }
    return nameOf(node);
  }

  private String nameOf(String node) {
    EqualitySet first = layer.sets().get(0);
    return NodeRole.Kind.EQUATED.nameIn(node)
        + (Relation.peerOf(node).equals(first.author()) ? first.tag() : first.owner());
  }

  private void define(String node) {
    put(
        node,
        reading(
            substitutions
                .inputOf(node)
                .map(passed -> List.of(program.rowsOf(passed)))
                .orElseGet(() -> program.node(node).input())));
    substitutions.noteCopy(node, nameOf(node));
  }

  private void put(String node, List<Term> terms) {
    // What fails here is either no row of the relation, or fails there too.
    List<Term> unfailing = terms.stream().map(Term::withoutFailures).toList();
    program.putLike(node, nameOf(node), NodeRole.Kind.EQUATED, unfailing);
    policies.copy(node, program.relation(nameOf(node)));
  }
}
