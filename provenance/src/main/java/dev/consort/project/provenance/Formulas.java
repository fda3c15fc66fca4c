package dev.consort.project.provenance;

import dev.consort.algebra.Node;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.project.provenance.semirings.Model;
import dev.consort.project.provenance.semirings.Polynomial;
import dev.consort.project.provenance.semirings.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;

/** Writes a row's polynomial out or, where that cannot be done, as one equation per derived row. */
final class Formulas {
  private final Roles roles;
  private final Model model;
  private final List<Vertex> defined = new ArrayList<>();
  private final Map<Vertex, Variable> variables = new HashMap<>();

  Formulas(Roles roles, Model model) {
    this.roles = roles;
    this.model = model;
  }

  Formula of(Walk walk, Vertex root) {
    SemiringEvaluation<Polynomial> evaluation =
        new SemiringEvaluation<>(roles, walk, model, fact -> Polynomial.of(new Variable(fact, 0)));
    Set<Vertex> endless = evaluation.endless();
    if (!endless.isEmpty()
        && (model.hasCoefficients() || (model.hasPowers() && multipliesOnACycle(endless)))) {
      return equations(Formula.Form.INFINITE, root);
    }
    try {
      Polynomial whole = evaluation.valueOf(root);
      return new Formula(
          Formula.Form.EXPANDED, List.of(new Formula.Equation(variable(root), whole)));
    } catch (Model.TooLargeException tooLarge) {
      return equations(Formula.Form.TOO_LARGE, root);
    }
  }

  /** Going round a cycle of mere copies raises no power. */
  private static boolean multipliesOnACycle(Set<Vertex> endless) {
    Graph<Vertex, DefaultEdge> graph = new DefaultDirectedGraph<>(null, DefaultEdge::new, false);
    endless.forEach(graph::addVertex);
    for (Vertex vertex : endless) {
      vertex.ways.stream()
          .flatMap(way -> way.inputs().stream())
          .filter(endless::contains)
          .forEach(input -> graph.addEdge(vertex, input));
    }
    return new KosarajuStrongConnectivityInspector<>(graph)
        .stronglyConnectedSets().stream()
            .anyMatch(
                cycle ->
                    cycle.stream()
                        .flatMap(vertex -> vertex.ways.stream())
                        .anyMatch(
                            way ->
                                way.inputs().size() > 1
                                    && way.inputs().stream().anyMatch(cycle::contains)));
  }

  private Formula equations(Formula.Form form, Vertex root) {
    List<Formula.Equation> equations = new ArrayList<>();
    try {
      for (variable(root); equations.size() < defined.size(); ) {
        Vertex vertex = defined.get(equations.size());
        equations.add(new Formula.Equation(variable(vertex), rightSide(vertex)));
      }
    } catch (Model.TooLargeException tooLarge) {
      throw Problem.of(Problem.Category.LIMIT, tooLarge.getMessage() + ", even as equations")
          .withHelp("ask for `--as lineage` or `--as count`")
          .exception();
    }
    return new Formula(form, equations);
  }

  private Variable variable(Vertex vertex) {
    return variables.computeIfAbsent(
        vertex,
        unused -> {
          defined.add(vertex);
          return new Variable(roles.fact(vertex.node, vertex.row), defined.size());
        });
  }

  private Polynomial rightSide(Vertex vertex) {
    if (roles.node(vertex.node) instanceof Node.Source) {
      return SemiringEvaluation.copies(
          model,
          Polynomial.of(new Variable(roles.fact(vertex.node, vertex.row), 0)),
          vertex.copies);
    }
    // Numbers go by the rows, and not by the order in which the database gave them.
    vertex.ways.stream()
        .flatMap(way -> way.inputs().stream())
        .filter(input -> hasEquation(vertex, input))
        .sorted(
            Comparator.comparing((Vertex input) -> roles.fact(input.node, input.row))
                .thenComparing(input -> input.row.toString()))
        .forEachOrdered(this::variable);
    List<Polynomial> products = new ArrayList<>();
    for (Vertex.Way way : vertex.ways) {
      List<Polynomial> factors =
          way.inputs().stream()
              .map(
                  input ->
                      hasEquation(vertex, input)
                          ? Polynomial.of(variable(input))
                          : rightSide(input))
              .toList();
      products.add(SemiringEvaluation.fold(factors, model.one(), model::times));
    }
    return SemiringEvaluation.fold(products, model.zero(), model::plus);
  }

  private boolean hasEquation(Vertex reader, Vertex input) {
    return roles.isHiddenRecursion(input.node)
        || (roles.isPremise(reader.node, input.node)
            && roles.relation(input.node).kind() != Relation.Kind.SOURCE);
  }
}
