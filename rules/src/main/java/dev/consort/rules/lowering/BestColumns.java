package dev.consort.rules.lowering;

import dev.consort.algebra.Origin;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Rule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jspecify.annotations.Nullable;

/**
 * Finds the relations that have {@code min} or {@code max} in a recursive rule. Such a relation
 * keeps the best of all that its rules and facts offer, so that rule needs no groups of its own.
 */
final class BestColumns {
  private final Map<String, Rule> deciding = new HashMap<>();
  private final Set<Rule> recursive = new HashSet<>();

  BestColumns(List<Rule> rules, String self, List<Problem> problems) {
    if (rules.stream().allMatch(rule -> rule.aggregations().isEmpty())) {
      return;
    }
    Map<String, Set<String>> cycles = cycles(rules, self);
    for (Rule rule : rules) {
      Set<String> cycle = cycles.getOrDefault(target(rule), Set.of());
      if (orderOf(rule) != null && read(rule).anyMatch(cycle::contains)) {
        Rule first = deciding.putIfAbsent(target(rule), rule);
        recursive.add(rule);
        if (first != null && !Objects.equals(orderOf(first), orderOf(rule))) {
          problems.add(disagreement(rule, first));
        }
      }
    }
    Map<Origin, Long> alternatives =
        rules.stream().collect(Collectors.groupingBy(Rule::origin, Collectors.counting()));
    rules.stream()
        .filter(rule -> !rule.aggregations().isEmpty() && !isOfferedBy(rule))
        .filter(rule -> Objects.requireNonNullElse(alternatives.remove(rule.origin()), 0L) > 1)
        .map(
            rule ->
                Rule.Aggregation.notAlone(
                    rule.aggregations().get(0).function().sqlName(), rule.origin().place()))
        .forEach(problems::add);
  }

  @Nullable SortKey of(String node) {
    Rule rule = deciding.get(node);
    return rule == null ? null : orderOf(rule);
  }

  /** Whether the rule's aggregate is the one that its relation applies anyway. */
  boolean isOfferedBy(Rule rule) {
    SortKey order = orderOf(rule);
    return recursive.contains(rule) || (order != null && order.equals(of(target(rule))));
  }

  /** Null unless the rule's only aggregate is a {@code min} or a {@code max}. */
  private static @Nullable SortKey orderOf(Rule rule) {
    if (rule.aggregations().size() != 1) {
      return null;
    }
    Rule.Aggregation only = rule.aggregations().get(0);
    int column = rule.heads().get(0).values().indexOf(only.result());
    return only.function() == AggregateFunction.MIN || only.function() == AggregateFunction.MAX
        ? new SortKey(column, only.function() == AggregateFunction.MAX, false)
        : null;
  }

  /**
   * By relation, those that it depends on and that depend on it. Peers read this project's relation
   * as it was published, and the two must mean the same, so the one counts as reading the other.
   */
  private static Map<String, Set<String>> cycles(List<Rule> rules, String self) {
    Graph<String, DefaultEdge> reads = new DefaultDirectedGraph<>(null, DefaultEdge::new, false);
    for (Rule rule : rules) {
      for (Rule.Head head : rule.heads()) {
        String node = head.relation().node();
        read(rule).forEach(premise -> Graphs.addEdgeWithVertices(reads, node, premise));
        if (Relation.peerOf(node).equals(self)) {
          Graphs.addEdgeWithVertices(reads, node, node.substring(self.length() + 1));
        }
      }
    }
    Map<String, Set<String>> cycles = new HashMap<>();
    new KosarajuStrongConnectivityInspector<>(reads)
        .stronglyConnectedSets()
        .forEach(cycle -> cycle.forEach(member -> cycles.put(member, cycle)));
    return cycles;
  }

  private static String target(Rule rule) {
    return rule.heads().get(0).relation().node();
  }

  private static Stream<String> read(Rule rule) {
    return rule.premises(Rule.Match.class).map(match -> match.relation().node());
  }

  private static Problem disagreement(Rule rule, Rule first) {
    return Problem.of(
            Problem.Category.UNSUPPORTED,
            "the recursive rules of `%s` must all take the `min`, or all the `max`, of one column"
                .formatted(rule.heads().get(0).relation().name()))
        .at(rule.origin().place())
        .withNote("this one takes another", first.origin().place());
  }
}
