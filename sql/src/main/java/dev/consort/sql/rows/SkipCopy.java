package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.List;

/**
 * Stores a view once where it would only copy a grouped node.
 *
 * <pre>
 * before   v#groups1 = aggregate(…), v = every row of v#groups1
 * after    v = aggregate(…)
 * </pre>
 */
final class SkipCopy {
  private SkipCopy() {}

  /** The view's own node is the last. */
  static List<Node> in(List<Node> nodes) {
    int last = nodes.size() - 1;
    Node view = nodes.get(last);
    if (last == 0
        || !(nodes.get(last - 1) instanceof Node.Grouped grouped)
        || !view.meaning()
            .input()
            .equals(List.of(Term.copying(Atom.scan(grouped.name()), grouped.types())))) {
      return nodes;
    }
    List<Node> fewer = new ArrayList<>(nodes.subList(0, last - 1));
    fewer.add(grouped.named(view.name()));
    return fewer;
  }
}
