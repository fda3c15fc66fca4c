package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.SourceFeed;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a program while it is rewritten, with the rows of the sources that hold decisions.
 */
final class GovernedNodes {
  final Map<String, Node> nodes = new TreeMap<>();
  final Map<String, SourceFeed> feeds;
  final Map<String, List<List<@Nullable Object>>> facts;

  GovernedNodes(Compilation compilation) {
    feeds = new TreeMap<>(compilation.program().feeds());
    facts = new TreeMap<>(compilation.facts());
  }

  void add(Node node) {
    nodes.put(node.name(), node);
  }

  /** Adds the distinct rows of some terms, of which there is at least one. */
  String set(String name, NodeRole role, Term... terms) {
    add(new Node.Distinct(name, role, terms[0].types(), List.of(terms)));
    return name;
  }

  /** Adds a source that holds each of some rows once. */
  String written(
      String name, NodeRole role, List<Type> types, Stream<List<@Nullable Object>> rows) {
    add(new Node.Source(name, role, types));
    feeds.put(name, new SourceFeed.Written());
    facts.put(name, rows.distinct().toList());
    return name;
  }

  /**
   * The term, where some of its values are the first columns of a row of {@code node}, null
   * matching null.
   */
  static Term within(Term term, List<Expr> values, String node) {
    return term.joining(Atom.scan(node)).where(same(values, term.atoms().size()));
  }

  /** The term, where some of its values are no row of the set {@code node}. */
  static Term outside(Term term, List<Expr> values, String node) {
    List<Expr> safe = values.stream().map(Expr::attempted).toList();
    return term.joining(Atom.absent(Table.rows(node), same(safe, term.atoms().size())));
  }

  /** Each value is the other list's at its position, null matching null. */
  static List<Expr> same(List<Expr> values, List<Expr> others) {
    return IntStream.range(0, values.size())
        .mapToObj(column -> Expr.test(Function.SAME, values.get(column), others.get(column)))
        .toList();
  }

  private static List<Expr> same(List<Expr> values, int atom) {
    return same(values, Expr.fields(atom, values.stream().map(Expr::type).toList()));
  }

  static <T> List<T> pick(List<T> row, List<Integer> columns) {
    return columns.stream().map(row::get).toList();
  }

  static Expr any(List<Expr> conditions) {
    return conditions.stream()
        .reduce((left, right) -> Expr.test(Function.OR, left, right))
        .orElse(Expr.of(false));
  }

  static Expr all(List<Expr> conditions) {
    return conditions.stream()
        .reduce((left, right) -> Expr.test(Function.AND, left, right))
        .orElse(Expr.of(true));
  }
}
