package dev.consort.sql;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.sql.rows.Subquery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gives a view a clock of its own, and keeps a tick from reaching more than it changes.
 *
 * <pre>
 * before   sale, clock  where sale.day > date(clock.now) - 7
 * after    sale, edge   where sale.day > edge.0          edge = clock gives date(clock.now) - 7
 * </pre>
 *
 * An edge changes only when its value does, as this one does once a day. A comparison with one that
 * moves at every tick goes to {@link TimeWindows}.
 */
final class ClockEdges {
  private final String view;
  private final String clock;
  private final Set<String> own;
  private final boolean isRecursive;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Node, String> helpers = new HashMap<>();

  private ClockEdges(String view, List<Node> written) {
    this.view = view;
    this.clock = NodeRole.Kind.CLOCK.nameIn(view);
    this.own = written.stream().map(Node::name).collect(Collectors.toSet());
    Set<String> undefined = new HashSet<>(own);
    boolean readsAhead = false;
    for (Node node : written) {
      readsAhead |= !Collections.disjoint(node.reads(), undefined);
      undefined.remove(node.name());
    }
    this.isRecursive = readsAhead;
  }

  /**
   * A view's nodes, each after all that it reads. They stay as they are if none reads the clock.
   */
  static List<Node> in(String view, List<Node> written) {
    if (written.stream().noneMatch(node -> node.reads().contains(Subquery.CLOCK))) {
      return written;
    }
    ClockEdges edges = new ClockEdges(view, written);
    edges.nodes.add(
        new Node.Source(edges.clock, NodeRole.Kind.CLOCK.in(view), List.of(Type.TIMESTAMP)));
    for (Node node : written) {
      List<Term> input = node.input().stream().map(edges::rewritten).toList();
      edges.nodes.add(node.withInput(input));
    }
    return edges.nodes;
  }

  /** A node of one row: these values of the clock, which they read as any one atom. */
  String edge(List<Expr> values, Origin origin) {
    List<Expr> head = values.stream().map(ClockEdges::overFirstAtom).toList();
    return bag(List.of(Term.of(List.of(Atom.scan(clock)), List.of(), head)), origin);
  }

  String bag(List<Term> input, Origin origin) {
    return add(new Node.Bag("", input.get(0).types(), input), origin);
  }

  String set(Term input, Origin origin) {
    return add(new Node.Distinct("", input.types(), List.of(input)), origin);
  }

  static Expr overFirstAtom(Expr value) {
    return value.substitute(field -> new Expr.Field(0, field.column(), field.type()));
  }

  /** One that is asked for twice is stored once. */
  private String add(Node unnamed, Origin origin) {
    String name = helpers.get(unnamed);
    if (name == null) {
      name = clock + (helpers.size() + 1);
      helpers.put(unnamed, name);
      List<Term> input = unnamed.input().stream().map(term -> term.from(origin)).toList();
      nodes.add(unnamed.named(name).withInput(input).withRole(NodeRole.Kind.CLOCK.in(view)));
    }
    return name;
  }

  private Term rewritten(Term written) {
    Term term = written;
    for (int atom = 0; atom < written.atoms().size(); atom++) {
      if (written.atoms().get(atom).equals(Atom.scan(Subquery.CLOCK))) {
        // A node of a recursion cannot be read by one that is outside it and comes first.
        term = new TimeWindows(this, atom).in(term, node -> !isRecursive || !own.contains(node));
        term = withEdge(term, atom);
      }
    }
    // What is left is a test of whether the clock has a row.
    return term.mapTables(table -> table.node().equals(Subquery.CLOCK) ? Table.rows(clock) : table);
  }

  private Term withEdge(Term term, int atom) {
    List<Expr> values = new ArrayList<>();
    Term lifted = term.mapExpressions(value -> lifted(value, atom, values));
    String edge = edge(values.isEmpty() ? List.of(Expr.of(true)) : values, term.origin());
    return lifted.withAtom(atom, Atom.scan(edge));
  }

  /** Moves the largest parts that read only the clock to {@code values}. */
  private static Expr lifted(Expr value, int atom, List<Expr> values) {
    // Arithmetic on a time may count as failing, but does not near the present, which is finite.
    if (readsOnly(value, atom)
        && (!value.substitute(Expr::finite).canFail() || value.type().isMoment())) {
      if (!values.contains(value)) {
        values.add(value);
      }
      return new Expr.Field(atom, values.indexOf(value), value.type());
    }
    if (value instanceof Expr.Call call) {
      List<Expr> arguments =
          call.arguments().stream().map(each -> lifted(each, atom, values)).toList();
      return new Expr.Call(call.function(), arguments, call.type());
    }
    return value;
  }

  static boolean readsOnly(Expr value, int atom) {
    return value.fields().findAny().isPresent()
        && value.fields().allMatch(field -> field.atom() == atom)
        && value
            .parts()
            .noneMatch(part -> part instanceof Expr.Call call && call.function() == Function.FAIL);
  }
}
