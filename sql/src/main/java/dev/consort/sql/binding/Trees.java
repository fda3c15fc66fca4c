package dev.consort.sql.binding;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Questions about the shape of Calcite's trees. */
final class Trees {
  private Trees() {}

  /** The operands of a chain such as {@code a AND b AND c}, or else the node alone. */
  static List<SqlNode> operands(SqlNode node, SqlKind connective) {
    List<SqlNode> operands = new ArrayList<>();
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(node));
    while (!pending.isEmpty()) {
      SqlNode next = pending.pop();
      if (next.getKind() == connective) {
        List<SqlNode> children = children(next);
        for (int i = children.size() - 1; i >= 0; i--) {
          pending.push(children.get(i));
        }
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  static boolean isQuery(SqlNode node) {
    return node.isA(SqlKind.QUERY);
  }

  static boolean hasSubquery(SqlNode node) {
    return !outermost(node, Trees::isQuery).isEmpty();
  }

  /** The wanted nodes that lie in no other and in no subquery, in written order. */
  static List<SqlNode> outermost(SqlNode root, Predicate<SqlNode> wanted) {
    List<SqlNode> found = new ArrayList<>();
    search(root, wanted, Collections.newSetFromMap(new IdentityHashMap<>()), found);
    return found;
  }

  /** Calcite shares the operand of a CASE among its arms, so a node can be met many times. */
  private static void search(
      SqlNode node, Predicate<SqlNode> wanted, Set<SqlNode> seen, List<SqlNode> found) {
    if (!seen.add(node)) {
      return;
    }
    if (wanted.test(node)) {
      found.add(node);
    } else if (!isQuery(node)) {
      for (SqlNode child :
          Invocation.of(node).map(Invocation::parts).orElseGet(() -> children(node))) {
        search(child, wanted, seen, found);
      }
    }
  }

  static List<SqlNode> children(SqlNode node) {
    List<SqlNode> children =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list : List.of();
    return children.stream().filter(Objects::nonNull).toList();
  }
}
