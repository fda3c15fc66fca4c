package dev.consort.algebra.program;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A checked, lowered program. It holds no data, not even its facts.
 *
 * @param strata every node, each after all that it reads
 * @param feeds per source node, where its rows come from
 */
public record Program(
    List<Stratum> strata,
    List<Relation> relations,
    Map<String, Feed> feeds,
    List<Assertion> assertions) {
  public static final Program EMPTY = new Program(List.of(), List.of(), Map.of(), List.of());

  public Program {
    feeds = Collections.unmodifiableMap(new TreeMap<>(feeds));
  }

  public Optional<Relation> relation(String name) {
    String node = Relation.nodeOf(name);
    return relations.stream().filter(relation -> relation.node().equals(node)).findFirst();
  }

  /** Every node by name, each after all that it reads. */
  public Map<String, Node> nodes() {
    Map<String, Node> nodes = new LinkedHashMap<>();
    strata.forEach(stratum -> stratum.nodes().forEach(node -> nodes.put(node.name(), node)));
    return nodes;
  }
}
