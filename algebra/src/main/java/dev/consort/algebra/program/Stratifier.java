package dev.consort.algebra.program;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.AsSubgraph;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.traverse.TopologicalOrderIterator;

/**
 * Orders nodes so that each comes after all that it reads. Sets that read each other become one
 * fixpoint. The order depends on the nodes alone, not on the order in which they are given.
 */
public final class Stratifier {
  private static final int STEPS_SHOWN = 20;

  /** One node reading another. */
  private record Use(String reader, String read, boolean negated, Place place) {}

  private final Map<String, Node> nodes = new TreeMap<>();
  private final Graph<String, Use> uses = new DefaultDirectedGraph<>(null, null, false);

  private final List<Bracket> brackets;

  private Stratifier(Collection<? extends Node> given, List<Bracket> brackets) {
    this.brackets = brackets;
    for (Node node : given) {
      if (nodes.put(node.name(), node) != null) {
        throw new IllegalArgumentException("two nodes are named " + node.name());
      }
    }
    nodes.keySet().forEach(uses::addVertex);
    for (Node node : nodes.values()) {
      for (Term term : node.input()) {
        term.reads().forEach(read -> add(node, term, read));
      }
    }
  }

  /**
   * The strata of some nodes. A node that is read but not given counts as already there.
   *
   * @throws ConsortException with a problem per cycle through negation, or through a node that is
   *     not a set
   */
  public static List<Stratum> stratify(Collection<? extends Node> nodes) {
    return stratify(nodes, List.of());
  }

  /** The same, but a cycle that is made of some of these brackets is an alternation. */
  public static List<Stratum> stratify(Collection<? extends Node> nodes, List<Bracket> brackets) {
    return new Stratifier(nodes, brackets).strata();
  }

  private void add(Node reader, Term term, Atom.Read read) {
    String name = read.table().node();
    if (!nodes.containsKey(name)) {
      return;
    }
    boolean negated = read instanceof Atom.Absent || term.coefficient() < 0;
    Use known = uses.getEdge(reader.name(), name);
    if (known != null && negated && !known.negated()) {
      uses.removeEdge(known);
    }
    uses.addEdge(reader.name(), name, new Use(reader.name(), name, negated, term.origin().place()));
  }

  private List<Stratum> strata() {
    // Each group of nodes that read each other goes by its first name.
    Map<String, List<String>> groups = new HashMap<>();
    Map<String, String> groupOf = new HashMap<>();
    Graph<String, DefaultEdge> feeds = new DefaultDirectedGraph<>(null, DefaultEdge::new, false);
    for (Set<String> members :
        new KosarajuStrongConnectivityInspector<>(uses).stronglyConnectedSets()) {
      List<String> group = members.stream().sorted().toList();
      groups.put(group.get(0), group);
      group.forEach(member -> groupOf.put(member, group.get(0)));
      feeds.addVertex(group.get(0));
    }
    for (Use use : uses.edgeSet()) {
      String from = groupOf.getOrDefault(use.read(), "");
      String to = groupOf.getOrDefault(use.reader(), "");
      if (!from.equals(to)) {
        feeds.addEdge(from, to);
      }
    }
    List<Stratum> strata = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    var order = new TopologicalOrderIterator<>(feeds, Comparator.<String>naturalOrder());
    while (order.hasNext()) {
      String first = order.next();
      List<String> group = groups.getOrDefault(first, List.of());
      if (group.size() == 1 && !uses.containsEdge(first, first) && !node(first).keepsBest()) {
        strata.add(new Stratum.Single(node(first)));
      } else {
        alternation(group)
            .ifPresentOrElse(
                strata::add,
                () ->
                    refusal(group)
                        .ifPresentOrElse(problems::add, () -> strata.add(fixpoint(group))));
      }
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    return List.copyOf(strata);
  }

  private Node node(String name) {
    return Objects.requireNonNull(nodes.get(name));
  }

  private boolean isHidden(String name) {
    return node(name).isHidden();
  }

  private Stratum fixpoint(List<String> group) {
    return new Stratum.Fixpoint(group.stream().map(name -> (Node.Distinct) node(name)).toList());
  }

  private Optional<Stratum> alternation(List<String> group) {
    List<Bracket> inside =
        brackets.stream().filter(each -> group.containsAll(each.nodes())).toList();
    return inside.stream().mapToInt(each -> each.nodes().size()).sum() == group.size()
        ? Optional.of(new Stratum.Alternation(group.stream().map(this::node).toList(), inside))
        : Optional.empty();
  }

  private Optional<Problem> refusal(List<String> group) {
    Set<String> members = new LinkedHashSet<>(group);
    List<Use> inside =
        group.stream()
            .flatMap(name -> uses.outgoingEdgesOf(name).stream())
            .filter(use -> members.contains(use.read()))
            .toList();
    Optional<Use> byView =
        inside.stream()
            .filter(use -> !(node(use.reader()) instanceof Node.Distinct))
            .min(Comparator.comparing(use -> isHidden(use.reader())));
    if (byView
        .filter(use -> node(use.reader()).role().kind() == NodeRole.Kind.GROUPS)
        .isPresent()) {
      return byView.map(
          use ->
              cycle(
                      "aggregate in a cycle: `%s` depends on an aggregate of its own rows",
                      use, members)
                  .withHelp(
                      "only one `min` or `max` can be recursive: derive the rows first, and aggregate them in another relation"));
    }
    if (byView.isPresent()) {
      return byView.map(
          use ->
              cycle("the view `%s` depends on itself", use, members)
                  .withHelp("only rules may be recursive: write this view as a relation"));
    }
    return inside.stream()
        .filter(Use::negated)
        .findFirst()
        .map(
            use ->
                cycle("negation in a cycle: `%s` depends on its own absence", use, members)
                    .withHelp("negate only what can be computed without the rule's own result"));
  }

  /** A problem whose notes walk the shortest cycle that begins with {@code first}. */
  private Problem cycle(String message, Use first, Set<String> members) {
    List<Use> path = new ArrayList<>(List.of(first));
    path.addAll(
        BFSShortestPath.findPathBetween(
                new AsSubgraph<>(uses, members), first.read(), first.reader())
            .getEdgeList());
    List<Use> steps = withoutHiddenNodes(path);
    Problem problem =
        Problem.of(Problem.Category.CYCLE, message.formatted(steps.get(0).reader()))
            .at(first.place());
    for (Use step : steps.subList(0, Math.min(steps.size(), STEPS_SHOWN))) {
      String verb = step.negated() ? "` negates `" : "` reads `";
      problem = problem.withNote("`" + step.reader() + verb + step.read() + "`", step.place());
    }
    return steps.size() > STEPS_SHOWN
        ? problem.withNote("and " + (steps.size() - STEPS_SHOWN) + " more steps")
        : problem;
  }

  /** Joins the steps into and out of each node that users never wrote. */
  private List<Use> withoutHiddenNodes(List<Use> cycle) {
    int start = 0;
    for (int index = 0; index < cycle.size(); index++) {
      if (!isHidden(cycle.get(index).reader()) && (index == 0 || isHidden(cycle.get(0).reader()))) {
        start = index;
      }
    }
    List<Use> steps = new ArrayList<>();
    for (int index = 0; index < cycle.size(); index++) {
      Use use = cycle.get((start + index) % cycle.size());
      if (steps.isEmpty() || !isHidden(use.reader())) {
        steps.add(use);
      } else {
        Use last = steps.remove(steps.size() - 1);
        steps.add(
            new Use(last.reader(), use.read(), last.negated() || use.negated(), last.place()));
      }
    }
    return steps;
  }
}
