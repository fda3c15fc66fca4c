package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The part of the derivation graph that has been read so far, from some rows towards the sources.
 */
final class Walk {

  /** The least that is shown of a group, however many groups share the limit. */
  private static final int FEW = 3;

  private static final int MOST_OF_CLASS = 20_000;

  /**
   * How much to read.
   *
   * @param bindings in all
   * @param ofGroups the bindings behind the aggregates' and windows' rows of one statement
   * @param sizes if present, each term gives only its binding with the smallest proofs
   */
  record Limits(int bindings, int ofGroups, @Nullable Annotation sizes) {}

  private final Reader reader;
  private final Roles roles;
  private final Limits limits;
  private final Map<String, Map<List<@Nullable Object>, Vertex>> vertices = new HashMap<>();
  private final Map<String, List<Vertex>> unexpanded = new HashMap<>();
  private final List<Vertex> all = new ArrayList<>();
  private final List<String> readersFirst;
  private long bindings;

  Walk(Reader reader, Limits limits) {
    this.reader = reader;
    this.roles = reader.roles;
    this.limits = limits;
    readersFirst = new ArrayList<>(roles.nodes.keySet());
    Collections.reverse(readersFirst);
  }

  /** In order of discovery. */
  List<Vertex> vertices() {
    return all;
  }

  Vertex vertex(String node, List<@Nullable Object> row) {
    return vertices
        .computeIfAbsent(node, unused -> new HashMap<>())
        .computeIfAbsent(
            row,
            unused -> {
              Vertex vertex = new Vertex(node, row);
              all.add(vertex);
              unexpanded.computeIfAbsent(node, none -> new ArrayList<>()).add(vertex);
              return vertex;
            });
  }

  /**
   * Adds every unknown that is replaced as this one is, if there are not too many. A chain of
   * merges is then read with one query for each term, and not with one for each link as well.
   */
  void addClassOf(Vertex replacement) {
    Term rows = Term.copying(Atom.scan(replacement.node), roles.node(replacement.node).types());
    Term alike =
        rows.where(Pattern.is(rows.head().get(1), replacement.row.get(1)))
            .where(Pattern.is(rows.head().get(2), replacement.row.get(2)));
    List<List<@Nullable Object>> found = reader.first(alike, MOST_OF_CLASS + 1);
    if (found.size() <= MOST_OF_CLASS) {
      found.forEach(row -> vertex(replacement.node, row));
    }
  }

  /** Reads the whole graph, and says whether that was within the limits. */
  boolean expandAll() {
    while (!unexpanded.isEmpty()) {
      if (!expandFirstOf(unexpanded.keySet())) {
        return false;
      }
    }
    return true;
  }

  /**
   * Finds the ways to every waiting row of one node: the furthest from the sources, so that the
   * others' rows gather into larger sets. Says whether that was within the limits.
   */
  boolean expandFirstOf(Set<String> nodes) {
    return expand(
        roles.node(readersFirst.stream().filter(nodes::contains).findFirst().orElseThrow()));
  }

  /** Reads as much of the graph as lies in some nodes, or as the limits allow. */
  void expandWithin(Predicate<String> nodes) {
    expandWithin(nodes, Integer.MAX_VALUE);
  }

  /** Also stops once so many rows are known. Says whether that was within the limits. */
  boolean expandWithin(Predicate<String> nodes, int rows) {
    while (all.size() < rows) {
      Set<String> open = unexpanded.keySet().stream().filter(nodes).collect(Collectors.toSet());
      if (open.isEmpty()) {
        break;
      }
      if (!expandFirstOf(open)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Finds the ways to the waiting rows of a node, by these terms, which need not be the program's.
   */
  boolean expand(Node node) {
    List<Vertex> wanted = Objects.requireNonNull(unexpanded.remove(node.name()));
    wanted.forEach(vertex -> vertex.isExpanded = true);
    if (node instanceof Node.Source) {
      countCopies(node, wanted);
      return true;
    }
    new WantedRows(wanted).stage(node, reader.transaction);
    for (ProofTerm branch : ProofTerm.of(node, roles)) {
      follow(node, branch, wanted);
      if (bindings > limits.bindings()) {
        wanted.forEach(vertex -> vertex.isCut = true);
        return false;
      }
    }
    if (ProofTerm.needsAllBindings(node)) {
      wanted.forEach(Walk::joinWays);
    }
    return true;
  }

  private void countCopies(Node source, List<Vertex> wanted) {
    wanted.forEach(vertex -> vertex.ways.add(new Vertex.Way(Origin.NONE, List.of(), List.of())));
    if (roles.leafKind(source.name()) == Explanation.Kind.SOURCE) {
      WantedRows asked = new WantedRows(wanted);
      asked.stage(source, reader.transaction);
      Term rows = Term.copying(Atom.scan(source.name()), source.types());
      Term found = asked.bindingsOf(ProofTerm.of(source, rows, roles).findFirst().orElseThrow());
      reader.transaction.read(
          Query.net(found.types(), List.of(found)),
          row -> wanted.get((int) whole(row[0])).copies = whole(row[1]));
    }
  }

  private void follow(Node node, ProofTerm branch, List<Vertex> wanted) {
    List<NegatedPattern> negations = negations(branch.term());
    Annotation sizes = ProofTerm.needsAllBindings(node) ? null : limits.sizes();
    Term asked = new WantedRows(wanted).bindingsOf(branch);
    List<Expr> head = new ArrayList<>(asked.head());
    head.add(sizes == null ? Expr.of(0) : sizes.value(node, branch));
    branch.binding(roles).forEach(field -> head.add(field));
    int firstArgument = head.size();
    negations.forEach(
        negation -> negation.arguments().values().forEach(argument -> head.add(argument)));
    Term term = (sizes == null ? asked : Annotation.overValues(asked, branch)).withHead(head);

    boolean isSampled = ProofTerm.needsAllBindings(node) && limits.ofGroups() < limits.bindings();
    int sample = Math.max(FEW, limits.ofGroups() / wanted.size());
    Query query = Query.net(term.types(), List.of(term));
    if (sizes != null || isSampled) {
      Cut cut = new Cut(List.of(SortKey.ascending(1)), 0, isSampled ? sample + 1 : 1, false);
      query =
          new Query.Sorted(
              new GroupedQuery.Trimmed(Query.copies(term.types(), List.of(term)), List.of(0), cut));
    }
    SortedMap<Integer, String> scans = branch.scans();
    Set<List<@Nullable Object>> seen = new HashSet<>();
    int[] counts = new int[wanted.size()];
    reader.transaction.read(
        new Query.Limited(query, limits.bindings() - bindings + 1),
        found -> {
          bindings++;
          List<@Nullable Object> row = Arrays.asList(found.clone());
          int index = (int) whole(row.get(0));
          if (isSampled && ++counts[index] > sample) {
            wanted.get(index).isCut = true;
          } else if (!isSampled || seen.add(row)) {
            wanted
                .get(index)
                .ways
                .add(
                    new Vertex.Way(
                        branch.term().origin(),
                        inputs(scans.values(), row),
                        absent(negations, row, firstArgument)));
          }
        });
  }

  private List<Vertex> inputs(Collection<String> nodes, List<@Nullable Object> binding) {
    List<Vertex> inputs = new ArrayList<>(nodes.size());
    int start = 2;
    for (String node : nodes) {
      int end = start + roles.node(node).types().size();
      inputs.add(vertex(node, new ArrayList<>(binding.subList(start, end))));
      start = end;
    }
    return inputs;
  }

  private List<NegatedPattern> negations(Term term) {
    List<NegatedPattern> negations = new ArrayList<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Absent absent && roles.isNegation(absent)) {
        negations.add(NegatedPattern.of(absent, atom, roles));
      }
    }
    return negations;
  }

  private static List<String> absent(
      List<NegatedPattern> negations, List<@Nullable Object> row, int start) {
    List<String> patterns = new ArrayList<>();
    int next = start;
    for (NegatedPattern negation : negations) {
      Map<Integer, @Nullable Object> values = new HashMap<>();
      for (int column : negation.arguments().keySet()) {
        values.put(column, row.get(next++));
      }
      patterns.add(negation.text(values));
    }
    return patterns;
  }

  private static void joinWays(Vertex group) {
    Vertex.Way joined =
        new Vertex.Way(
            Origin.NONE,
            group.ways.stream().flatMap(way -> way.inputs().stream()).toList(),
            group.ways.stream().flatMap(way -> way.absent().stream()).distinct().toList());
    group.ways.clear();
    group.ways.add(joined);
  }

  private static long whole(@Nullable Object value) {
    return (Long) Objects.requireNonNull(value);
  }
}
