package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DirectedPseudograph;

/**
 * Refuses a chase that might never end. Values flow from column to column, either copied or as part
 * of a new unknown's identity. If a flow of the second kind lies on a cycle, each unknown can give
 * rise to another.
 */
final class WeakAcyclicity {
  private static final int STEPS_SHOWN = 20;

  /** The rule goes by its index, which is quicker to compare. */
  private record Flow(ColumnPosition from, ColumnPosition to, boolean invents, int rule) {}

  private final Graph<ColumnPosition, Flow> flows = new DirectedPseudograph<>(null, null, false);
  private final List<Rule> rules;
  private final Map<String, Relation> relations = new HashMap<>();

  private WeakAcyclicity(List<Rule> rules, List<Relation> relations) {
    this.rules = rules;
    relations.forEach(relation -> this.relations.put(relation.node(), relation));
    for (int index = 0; index < rules.size(); index++) {
      addFlows(index);
    }
  }

  /** One problem per group of columns that feed each other unknowns. */
  static List<Problem> check(List<Rule> rules, List<Relation> relations) {
    return rules.stream().allMatch(rule -> rule.existentials().isEmpty())
        ? List.of()
        : new WeakAcyclicity(rules, relations).cycles();
  }

  private void addFlows(int index) {
    Rule rule = rules.get(index);
    Map<Expr.Field, List<ColumnPosition>> inBody = ColumnPosition.inBody(rule);
    Map<Expr.Field, List<ColumnPosition>> inHeads = ColumnPosition.inHeads(rule);
    List<ColumnPosition> invented = new ArrayList<>();
    rule.existentials().forEach(each -> invented.addAll(inHeads.getOrDefault(each, List.of())));
    for (Expr.Field variable : rule.frontier()) {
      for (ColumnPosition from : inBody.getOrDefault(variable, List.of())) {
        inHeads.getOrDefault(variable, List.of()).forEach(to -> add(from, to, false, index));
        invented.forEach(to -> add(from, to, true, index));
      }
    }
  }

  private void add(ColumnPosition from, ColumnPosition to, boolean invents, int rule) {
    flows.addVertex(from);
    flows.addVertex(to);
    flows.addEdge(from, to, new Flow(from, to, invents, rule));
  }

  private List<Problem> cycles() {
    Map<ColumnPosition, Integer> groups = new HashMap<>();
    for (Set<ColumnPosition> group :
        new KosarajuStrongConnectivityInspector<>(flows).stronglyConnectedSets()) {
      int number = groups.size();
      group.forEach(position -> groups.put(position, number));
    }
    Map<Integer, Problem> problems = new LinkedHashMap<>();
    for (Flow flow : flows.edgeSet()) {
      Integer group = groups.get(flow.from());
      if (flow.invents() && Objects.equals(group, groups.get(flow.to()))) {
        problems.computeIfAbsent(group, key -> problem(flow));
      }
    }
    return List.copyOf(problems.values());
  }

  private Problem problem(Flow first) {
    List<Flow> cycle = new ArrayList<>(List.of(first));
    cycle.addAll(BFSShortestPath.findPathBetween(flows, first.to(), first.from()).getEdgeList());
    Rule rule = rules.get(first.rule());
    Problem problem =
        Problem.of(
                Problem.Category.CYCLE,
                "the rule `%s` could make unknowns without end: the program is not weakly acyclic"
                    .formatted(rule.origin().rule()))
            .at(rule.origin().place())
            .withHelp("keep the rule's own unknowns out of the variables that its head uses");
    for (Flow flow : cycle.subList(0, Math.min(cycle.size(), STEPS_SHOWN))) {
      String step = flow.invents() ? "each value of %s makes an unknown in %s" : "%s flows into %s";
      problem =
          problem.withNote(
              step.formatted(describe(flow.from()), describe(flow.to())),
              rules.get(flow.rule()).origin().place());
    }
    return cycle.size() > STEPS_SHOWN
        ? problem.withNote("and " + (cycle.size() - STEPS_SHOWN) + " more steps")
        : problem;
  }

  private String describe(ColumnPosition position) {
    Relation relation = Objects.requireNonNull(relations.get(position.node()));
    return "`" + relation.name() + "." + relation.columns().get(position.column()).name() + "`";
  }
}
