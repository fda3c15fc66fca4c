package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The hidden nodes of one view. Each is named after the view and numbered within its kind, so no
 * edit elsewhere renames it, and one that is asked for twice is stored once.
 */
public final class HiddenNodes {
  private static final int MOST_NODES = 1000;

  private final String view;
  private final Origin origin;
  private final Variables variables = new Variables();
  private final Map<Node, Node> named = new LinkedHashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private final Map<String, List<Integer>> keys = new HashMap<>();
  private int reserved;

  /** Makes a node of some kind. */
  interface Maker {
    Node make(String name, List<Type> inputTypes, List<Term> input);
  }

  public HiddenNodes(String view, Origin origin) {
    this.view = view;
    this.origin = origin;
  }

  public Variables variables() {
    return variables;
  }

  /** The view's own node, last, after the hidden nodes that it needs. */
  public List<Node> finish(Rows rows, List<Field> columns) {
    List<Node> nodes = new ArrayList<>(named.values());
    nodes.add(make(view, rows, columns, Node.Bag::new));
    NodeRole step = NodeRole.Kind.STEP.in(view);
    return SkipCopy.in(CutRankedRows.in(Pruning.prune(nodes), origin)).stream()
        .map(node -> node.name().equals(view) ? node : node.withRole(step))
        .toList();
  }

  /** Stores a node over rows that read no outer variable, and gives its name. */
  String add(String kind, Rows rows, List<Field> columns, Maker maker) {
    requireRoom();
    return named
        .computeIfAbsent(
            make(kind, rows, columns, maker), unnamed -> make(newName(kind), rows, columns, maker))
        .name();
  }

  /** A name for a set that will read itself. */
  String reserve(String kind) {
    requireRoom();
    reserved++;
    return newName(kind);
  }

  /** Stores the least set that holds these rows, which may read it under its reserved name. */
  void addRecursive(String name, Rows rows, List<Field> columns) {
    Node set = make(name, rows, columns, Node.Distinct::new);
    named.put(set, set);
    reserved--;
  }

  /** The stored nodes that read this one, directly or not. */
  Set<String> readersOf(String name) {
    Set<String> readers = new HashSet<>();
    for (Node node : named.values()) {
      if (node.reads().stream().anyMatch(read -> read.equals(name) || readers.contains(read))) {
        readers.add(node.name());
      }
    }
    return readers;
  }

  private String newName(String kind) {
    return view + "#" + kind + counts.merge(kind, 1, Integer::sum);
  }

  private void requireRoom() {
    if (named.size() + reserved >= MOST_NODES) {
      String message = "the query needs more than " + MOST_NODES + " stored results";
      throw Problem.of(Problem.Category.LIMIT, message).at(origin.place()).exception();
    }
  }

  /** Records that no two rows of a node agree on these columns. */
  void declareKey(String node, List<Integer> columns) {
    keys.put(node, columns);
  }

  Optional<List<Integer>> key(String node) {
    return Optional.ofNullable(keys.get(node));
  }

  private Node make(String name, Rows rows, List<Field> columns, Maker maker) {
    // A node needs a column, even where only the number of its rows matters.
    List<? extends Expr> head = columns.isEmpty() ? List.of(ThreeValuedLogic.TRUE) : columns;
    List<Term> terms = new ArrayList<>();
    for (OpenTerm branch : rows.branches()) {
      List<Expr> values = head.stream().map(branch::resolve).toList();
      Term term = new Term(1, branch.atoms(), branch.conditions(), values, origin);
      if (term.expressions().flatMap(Variables::in).findAny().isPresent()) {
        throw new IllegalStateException(name + " reads an outer variable: " + term);
      }
      terms.add(term);
    }
    return maker.make(name, head.stream().map(Expr::type).toList(), terms);
  }
}
