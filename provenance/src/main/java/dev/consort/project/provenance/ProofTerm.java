package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.planner.DeferFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One term of a node, with the columns of the node's row that a binding of it decides. For most
 * nodes that is all of them, and each binding is one more way to the row. For an aggregate or a
 * window it is the group's keys, and the row needs all of its bindings together.
 *
 * @param term which reads every failure as null, since it is run in other orders than the plan's
 * @param scans the node that each scan reads, by the atom's position. Those that only pick among
 *     the rows of others are left out
 */
record ProofTerm(Term term, SortedMap<Integer, Expr> decided, SortedMap<Integer, String> scans) {
  static boolean needsAllBindings(Node node) {
    return node instanceof Node.Aggregate || node instanceof Node.Window;
  }

  static List<ProofTerm> of(Node node, Roles roles) {
    return node.input().stream().flatMap(term -> of(node, term, roles)).toList();
  }

  static Stream<ProofTerm> of(Node node, Term written, Roles roles) {
    if (written.conditions().stream().anyMatch(ProofTerm::isGuard)) {
      return Stream.empty();
    }
    Term term = DeferFailures.ignored(withoutConfirmation(written, roles));
    List<Integer> columns = decidedColumns(node);
    if (node instanceof Node.Aggregate aggregate) {
      List<Integer> keys = aggregate.grouping().keys();
      return aggregate.grouping().sets().stream()
          .map(
              set ->
                  deciding(
                      term,
                      roles,
                      columns,
                      column -> {
                        Expr key = term.head().get(keys.get(column));
                        return set.contains(keys.get(column)) ? key : Expr.nullOf(key.type());
                      }));
    }
    return Stream.of(deciding(term, roles, columns, term.head()::get));
  }

  static List<Integer> decidedColumns(Node node) {
    if (node instanceof Node.Window window) {
      return window.partition().stream().distinct().sorted().toList();
    }
    int width =
        node instanceof Node.Aggregate aggregate
            ? aggregate.grouping().keys().size()
            : node.types().size();
    return IntStream.range(0, width).boxed().toList();
  }

  /** What tells one binding from another: every column of each scan, then each generated value. */
  List<Expr> binding(Roles roles) {
    List<Expr> fields = new ArrayList<>();
    scans().forEach((atom, node) -> fields.addAll(Expr.fields(atom, roles.node(node).types())));
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Generator generator) {
        fields.add(new Expr.Field(atom, 0, generator.type()));
      }
    }
    return fields;
  }

  private static ProofTerm deciding(
      Term term, Roles roles, List<Integer> columns, IntFunction<Expr> value) {
    SortedMap<Integer, Expr> decided = new TreeMap<>();
    columns.forEach(column -> decided.put(column, value.apply(column)));
    SortedMap<Integer, String> scans = new TreeMap<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan
          && !roles.node(scan.table().node()).role().onlySelects()) {
        scans.put(atom, scan.table().node());
      }
    }
    return new ProofTerm(term, decided, scans);
  }

  /** A guard's term is there to raise a split's failure, and gives no row. */
  private static boolean isGuard(Expr condition) {
    return condition instanceof Expr.Call call
        && call.function() == Function.NOT
        && call.parts()
            .anyMatch(
                part -> part instanceof Expr.Call inner && inner.function() == Function.EVALUATES);
  }

  /** An acceptance is a derivation even of a row that its source has too. */
  private static Term withoutConfirmation(Term term, Roles roles) {
    int last = term.atoms().size() - 1;
    return last >= 0
            && term.atoms().get(last) instanceof Atom.Absent absent
            && roles.kind(absent.table().node()) == NodeRole.Kind.CONFIRMED
        ? new Term(1, term.atoms().subList(0, last), term.conditions(), term.head(), term.origin())
        : term;
  }
}
