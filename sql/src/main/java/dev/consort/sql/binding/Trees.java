package dev.consort.sql.binding;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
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
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(node));
    while (!pending.isEmpty() && !isQuery(pending.peek())) {
      pending.addAll(children(pending.pop()));
    }
    return !pending.isEmpty();
  }

  static List<SqlNode> children(SqlNode node) {
    List<SqlNode> children =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list : List.of();
    return children.stream().filter(Objects::nonNull).toList();
  }
}
