package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.traverse.TopologicalOrderIterator;

/**
 * Orders sets of equalities, so that each finds its pairs after the merges that can affect them.
 *
 * <pre>
 * [who]  P = Q :- email(P, E), email(Q, E).
 * [what] N = M :- name(P, N), name(P, M).
 * </pre>
 *
 * Here {@code what} joins on the unknowns that {@code who} merges, and so comes after it.
 */
final class EqualityLayers {
  /**
   * Sets that depend on each other.
   *
   * @param feedsBack whether their merges can give them more pairs
   */
  record Layer(List<EqualitySet> sets, boolean feedsBack) {}

  /** How one set's pairs depend on another's merges. Each asks more than the one before. */
  private enum Need {
    NONE,
    /** A key or a policy is to see the merged rows, if it can. */
    ORDER,
    /** A rule looks at the merged columns. */
    VALUES,
    /** A negation, an aggregate or a view needs all the merges before it starts. */
    COMPLETION
  }

  private record Dependency(EqualitySet reader, EqualitySet merger, Need need, String node) {}

  private final EqualityNodes program;
  private final UnknownKinds kinds;
  private final Set<String> governed;

  private EqualityLayers(EqualityNodes program, UnknownKinds kinds, Set<String> governed) {
    this.program = program;
    this.kinds = kinds;
    this.governed = governed;
  }

  /**
   * The layers, each before those that it depends on.
   *
   * @param governed the relations that have keys, decisions or policies
   */
  static List<Layer> lastFirst(
      List<EqualitySet> sets, EqualityNodes program, UnknownKinds kinds, Set<String> governed) {
    EqualityLayers layers = new EqualityLayers(program, kinds, governed);
    List<Dependency> dependencies = layers.dependencies(sets);
    Graph<EqualitySet, DefaultEdge> needs =
        new DefaultDirectedGraph<>(null, DefaultEdge::new, false);
    sets.forEach(needs::addVertex);
    dependencies.forEach(each -> needs.addEdge(each.reader(), each.merger()));
    List<Layer> ordered = new ArrayList<>();
    new TopologicalOrderIterator<>(
            new KosarajuStrongConnectivityInspector<>(needs).getCondensation())
        .forEachRemaining(
            cycle ->
                ordered.add(
                    layers.layer(
                        sets.stream().filter(cycle::containsVertex).toList(), dependencies)));
    return ordered;
  }

  private Layer layer(List<EqualitySet> sets, List<Dependency> dependencies) {
    boolean feedsBack = false;
    for (Dependency each : dependencies) {
      if (sets.contains(each.reader()) && sets.contains(each.merger())) {
        if (each.need() == Need.COMPLETION) {
          throw circular(each);
        }
        feedsBack |= each.need() == Need.VALUES;
      }
    }
    return new Layer(sets, feedsBack);
  }

  private List<Dependency> dependencies(List<EqualitySet> sets) {
    Map<EqualitySet, Set<String>> read = new HashMap<>();
    sets.forEach(set -> read.put(set, program.upstream(set.rules())));
    List<Dependency> found = new ArrayList<>();
    for (EqualitySet merger : sets) {
      Set<String> changed = program.downstream(merger.entryNodes(), name -> false);
      for (EqualitySet reader : sets) {
        Objects.requireNonNull(read.get(reader)).stream()
            .filter(changed::contains)
            .map(node -> new Dependency(reader, merger, need(reader, merger, node, changed), node))
            .filter(each -> each.need() != Need.NONE)
            .max(Comparator.comparing(Dependency::need))
            .ifPresent(found::add);
      }
    }
    return found;
  }

  private Need need(EqualitySet reader, EqualitySet merger, String name, Set<String> changed) {
    Node node = program.node(name);
    boolean negates =
        node.input().stream()
            .flatMap(Term::reads)
            .anyMatch(read -> read instanceof Atom.Absent && changed.contains(read.table().node()));
    if (negates || !program.isRelation(name) || node.keepsBest()) {
      return Need.COMPLETION;
    }
    boolean isAnothersMerge = !reader.equals(merger) && reader.kind().equals(merger.kind());
    if (isAnothersMerge || node.input().stream().anyMatch(term -> looks(term, merger, changed))) {
      return Need.VALUES;
    }
    return governed.contains(name) ? Need.ORDER : Need.NONE;
  }

  /** Whether a term does more with merged columns than to copy them. */
  private boolean looks(Term term, EqualitySet merger, Set<String> changed) {
    return term.expressions()
        .filter(
            expression ->
                expression instanceof Expr.Call
                    || !term.head().contains(expression)
                    || term.conditions().contains(expression))
        .flatMap(Expr::fields)
        .anyMatch(
            field ->
                term.atoms().get(field.atom()) instanceof Atom.Scan scan
                    && changed.contains(scan.table().node())
                    && kinds
                        .holding(merger.kind(), scan.table().node())
                        .anyMatch(
                            slot ->
                                slot.column() == field.column()
                                    || program.hidden(slot) == field.column()));
  }

  private ConsortException circular(Dependency dependency) {
    Relation rule =
        program.relation(
            dependency.reader().rules().stream()
                .filter(each -> program.upstream(List.of(each)).contains(dependency.node()))
                .findFirst()
                .orElseThrow());
    Relation through = program.relation(program.node(dependency.node()).owner());
    return Problem.of(
            Problem.Category.CYCLE,
            "the equality `%s` depends on a negation, an aggregate or a view of what it changes"
                .formatted(rule.name()))
        .at(rule.place())
        .withNote("it depends on it through `" + through.name() + "`", through.place())
        .withHelp("negate or aggregate only relations that hold none of its unknowns")
        .exception();
  }
}
