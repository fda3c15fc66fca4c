package dev.consort.algebra.program;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A checked, lowered program. It holds no data, not even its facts.
 *
 * @param strata every node, each after all that it reads
 * @param feeds per source node, where its rows come from
 */
public record Program(
    List<Stratum> strata,
    List<Relation> relations,
    Map<String, SourceFeed> feeds,
    List<Assertion> assertions,
    Governance governance,
    List<DeclaredIndex> indexes) {
  public static final Program EMPTY =
      new Program(List.of(), List.of(), Map.of(), List.of(), Governance.NONE);

  public Program {
    relations = new RelationList(relations);
    feeds = Collections.unmodifiableMap(new TreeMap<>(feeds));
  }

  /** One without indexes, which are added when all else is lowered. */
  public Program(
      List<Stratum> strata,
      List<Relation> relations,
      Map<String, SourceFeed> feeds,
      List<Assertion> assertions,
      Governance governance) {
    this(strata, relations, feeds, assertions, governance, List.of());
  }

  public Optional<Relation> relation(String name) {
    return ((RelationList) relations).named(name);
  }

  /** The node that takes in a source's rows: its own, unless decisions or policies filter them. */
  public String sourceNode(Relation source) {
    String given = NodeRole.Kind.GIVEN.nameIn(source.node());
    return feeds.containsKey(given) ? given : source.node();
  }

  /** Where a relation's rows come from, if it is a source. */
  public @Nullable SourceFeed feed(Relation relation) {
    return feeds.get(sourceNode(relation));
  }

  /** Whether its rows could come out differently on another machine or server. */
  public boolean dependsOnPlatform() {
    return nodes().values().stream().anyMatch(Node::dependsOnPlatform);
  }

  /** The relations that some nodes are parts of, or read however indirectly, by their nodes. */
  public Set<String> upstreamOf(Collection<String> readers) {
    Map<String, Node> nodes = nodes();
    Set<String> owners = new TreeSet<>();
    Set<String> seen = new HashSet<>(readers);
    for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
      Node read = nodes.get(next.remove());
      if (read != null) {
        owners.add(read.owner());
        read.reads().stream().filter(seen::add).forEach(next::add);
      }
    }
    return owners;
  }

  /** Every node by name, each after all that it reads. */
  public Map<String, Node> nodes() {
    Map<String, Node> nodes = new LinkedHashMap<>();
    strata.forEach(stratum -> stratum.nodes().forEach(node -> nodes.put(node.name(), node)));
    return nodes;
  }
}
