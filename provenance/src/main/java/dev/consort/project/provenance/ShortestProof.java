package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the trees with the fewest rows, and among those the lowest, reading no more of the graph
 * than it must.
 *
 * <p>A row that has not been expanded is taken to be as cheap as its node's terms allow. While the
 * best tree under that hope still holds such a row, more is read. Once it holds none, no other tree
 * can be smaller. Ties go to the earlier rule and then to the lesser rows, so the answer depends
 * neither on the engine nor on stored derivations.
 */
final class ShortestProof {
  /** Sizes stop growing here, so that adding two cannot overflow. */
  private static final long HUGE = Long.MAX_VALUE / 4;

  /** So many times, nothing is read that the best tree does not ask for. */
  private static final int CAREFUL_ROUNDS = 32;

  private static final int GROWTH_SHARE = 8;

  /** The rows below a tree's root, and its levels. */
  private record Cost(long size, int height) {
    static final Comparator<Cost> ORDER =
        Comparator.comparingLong(Cost::size).thenComparingInt(Cost::height);
  }

  private record Offer(Vertex vertex, Cost cost) {}

  private final Roles roles;
  private final Walk walk;
  private final Map<String, Long> leastSizes = new HashMap<>();
  private final Map<Vertex, Cost> costs = new HashMap<>();
  private final Map<Vertex, Vertex.Way> chosen = new HashMap<>();
  private final Set<Fact> classes = new HashSet<>();

  ShortestProof(Roles roles, Walk walk) {
    this.roles = roles;
    this.walk = walk;
    roles.program.strata().forEach(this::findLeastSizes);
  }

  /** Says whether the proofs were found within the walk's limits. */
  boolean search(List<Vertex> roots) {
    Set<String> everOpen = new HashSet<>();
    for (int round = 0; ; round++) {
      price();
      Set<String> open = openNodes(roots);
      if (open.isEmpty()) {
        return true;
      }
      everOpen.addAll(open);
      if (round >= CAREFUL_ROUNDS) {
        addClasses();
      }
      if (!walk.expandFirstOf(open) || (round >= CAREFUL_ROUNDS && !readAhead(everOpen))) {
        return false;
      }
    }
  }

  /** Of the waiting replacements, each class once. */
  private void addClasses() {
    for (Vertex vertex : List.copyOf(walk.vertices())) {
      if (!vertex.isExpanded
          && roles.kind(vertex.node) == NodeRole.Kind.REPLACEMENTS
          && classes.add(new Fact(vertex.node, vertex.row.subList(1, 3)))) {
        walk.addClassOf(vertex);
      }
    }
  }

  /** Pricing visits every row, so a deep proof is priced again only once the graph has grown. */
  private boolean readAhead(Set<String> nodes) {
    int known = walk.vertices().size();
    return walk.expandWithin(nodes::contains, known + known / GROWTH_SHARE);
  }

  /** The way that a shortest proof takes to an expanded row. */
  Vertex.Way way(Vertex vertex) {
    Vertex.Way way = chosen.get(vertex);
    if (way == null) {
      Cost best = Objects.requireNonNull(costs.get(vertex), "a stored row has no derivation");
      way =
          vertex.ways.stream()
              .filter(each -> best.equals(cost(vertex, each)))
              .min(
                  Comparator.comparing((Vertex.Way each) -> each.origin().place())
                      .thenComparing(
                          each -> premises(vertex, each).sorted().toArray(Fact[]::new),
                          Arrays::compare))
              .orElseThrow();
      chosen.put(vertex, way);
    }
    return way;
  }

  private Stream<Fact> premises(Vertex vertex, Vertex.Way way) {
    return way.inputs().stream()
        .flatMap(
            input -> {
              if (roles.isPremise(vertex.node, input.node)) {
                return Stream.of(roles.fact(input.node, input.row));
              }
              if (input.node.equals(vertex.node)
                  && roles.node(input.node).role().replacesUnknowns()) {
                // One link tells two chains of merges apart, and a whole chain may be very long.
                return Stream.of(new Fact(input.node, input.row));
              }
              return input.isExpanded ? premises(input, way(input)) : Stream.empty();
            });
  }

  private Set<String> openNodes(List<Vertex> roots) {
    Set<String> open = new HashSet<>();
    Set<Vertex> seen = new HashSet<>(roots);
    for (Deque<Vertex> pending = new ArrayDeque<>(roots); !pending.isEmpty(); ) {
      Vertex vertex = pending.remove();
      if (vertex.isExpanded) {
        way(vertex).inputs().stream().filter(seen::add).forEach(pending::add);
      } else {
        open.add(vertex.node);
      }
    }
    return open;
  }

  /** Knuth's form of Dijkstra's algorithm: a way is offered once all its inputs are priced. */
  private void price() {
    costs.clear();
    chosen.clear();
    Readiness readiness = new Readiness(walk.vertices(), vertex -> vertex.ways);
    PriorityQueue<Offer> offers =
        new PriorityQueue<>(Comparator.comparing(Offer::cost, Cost.ORDER));
    BiConsumer<Vertex, Vertex.Way> offer =
        (vertex, way) -> offers.add(new Offer(vertex, Objects.requireNonNull(cost(vertex, way))));
    readiness.start(offer);
    walk.vertices().stream()
        .filter(vertex -> !vertex.isExpanded)
        .forEach(
            vertex ->
                offers.add(
                    new Offer(vertex, new Cost(leastSizes.getOrDefault(vertex.node, 0L), 0))));
    while (!offers.isEmpty()) {
      Offer next = offers.remove();
      if (costs.putIfAbsent(next.vertex(), next.cost()) == null) {
        readiness.finish(next.vertex(), offer);
      }
    }
  }

  private @Nullable Cost cost(Vertex vertex, Vertex.Way way) {
    long size = 0;
    int height = 0;
    for (Vertex input : way.inputs()) {
      Cost below = costs.get(input);
      if (below == null) {
        return null;
      }
      int step = roles.isPremise(vertex.node, input.node) ? 1 : 0;
      size = Math.min(HUGE, size + below.size() + step);
      height = Math.max(height, below.height() + step);
    }
    return new Cost(size, height);
  }

  private void findLeastSizes(Stratum stratum) {
    for (boolean fell = true; fell; ) {
      fell = false;
      for (Node node : stratum.nodes()) {
        long least =
            node instanceof Node.Source || ProofTerm.needsAllBindings(node)
                ? 0
                : node.input().stream().mapToLong(term -> leastSize(node, term)).min().orElse(HUGE);
        fell |= !Objects.equals(leastSizes.put(node.name(), least), least);
      }
    }
  }

  private long leastSize(Node node, Term term) {
    return term.reads()
        .filter(Atom.Scan.class::isInstance)
        .map(read -> read.table().node())
        .filter(read -> !roles.node(read).role().onlySelects())
        .mapToLong(
            read ->
                leastSizes.getOrDefault(read, HUGE) + (roles.isPremise(node.name(), read) ? 1 : 0))
        .reduce(0, (left, right) -> Math.min(HUGE, left + right));
  }
}
