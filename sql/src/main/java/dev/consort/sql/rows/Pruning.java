package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.List;

/** Drops the hidden nodes that nothing reads, and the unread columns of hidden bags. */
final class Pruning {
  private Pruning() {}

  /** Each node comes after all that it reads, and the last is kept whole. */
  static List<Node> prune(List<Node> nodes) {
    List<Node> kept = new ArrayList<>(List.of(nodes.get(nodes.size() - 1)));
    for (int i = nodes.size() - 2; i >= 0; i--) {
      Node node = nodes.get(i);
      if (kept.stream().anyMatch(reader -> reader.reads().contains(node.name()))) {
        kept.add(0, node instanceof Node.Bag bag ? narrow(bag, kept) : node);
      }
    }
    return kept;
  }

  private static Node narrow(Node.Bag bag, List<Node> readers) {
    List<Integer> read =
        readers.stream()
            .flatMap(reader -> reader.input().stream())
            .flatMap(
                term -> term.expressions().flatMap(Expr::fields).filter(it -> isOf(bag, term, it)))
            .map(Field::column)
            .distinct()
            .sorted()
            .toList();
    List<Integer> columns = read.isEmpty() ? List.of(0) : read;
    readers.replaceAll(
        reader ->
            reader.withInput(
                reader.input().stream().map(term -> renumber(term, bag, columns)).toList()));
    return new Node.Bag(
        bag.name(),
        columns.stream().map(bag.types()::get).toList(),
        bag.input().stream()
            .map(term -> term.withHead(columns.stream().map(term.head()::get).toList()))
            .toList());
  }

  private static Term renumber(Term term, Node bag, List<Integer> columns) {
    return term.mapExpressions(
        expression ->
            expression.substitute(
                field ->
                    isOf(bag, term, field)
                        ? new Field(field.atom(), columns.indexOf(field.column()), field.type())
                        : field));
  }

  private static boolean isOf(Node node, Term term, Field field) {
    return term.atoms().get(field.atom()) instanceof Atom.Read read
        && read.table().node().equals(node.name());
  }
}
