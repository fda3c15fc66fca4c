package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem.Category;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/**
 * One column of a select list, before it is bound.
 *
 * @param column the value, if the node is a {@code *}
 */
record SelectItem(String name, SqlNode node, @Nullable Expr column) {
  private static final String UNNAMED = "?column?";

  static List<SelectItem> expand(SqlNode node, Environment environment) {
    if (node instanceof SqlIdentifier star && star.isStar()) {
      return environment.scope().expand(star, environment).stream()
          .map(column -> new SelectItem(column.name(), star, column.value()))
          .toList();
    }
    SqlNode value = node.getKind() == SqlKind.AS ? ((SqlCall) node).operand(0) : node;
    return List.of(unnamed(value).called(nameOf(node, environment)));
  }

  static SelectItem unnamed(SqlNode node) {
    return new SelectItem(UNNAMED, node, null);
  }

  private SelectItem called(String other) {
    return new SelectItem(other, node, column);
  }

  static boolean isBareStar(SqlNode node) {
    return node instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1;
  }

  /** The columns that an entry of ORDER BY or GROUP BY picks by position or by name. */
  static List<Integer> positions(SqlNode entry, List<String> names, Environment environment) {
    if (entry instanceof SqlLiteral) {
      long position = new Expressions("ORDER BY", environment).wholeConstant(entry);
      if (position < 1 || position > names.size()) {
        String message = "the select list has no column " + position;
        throw environment.problem(Category.NAME, message, entry).exception();
      }
      return List.of((int) position - 1);
    }
    return entry instanceof SqlIdentifier name && name.isSimple()
        ? IntStream.range(0, names.size())
            .filter(index -> names.get(index).equalsIgnoreCase(name.getSimple()))
            .boxed()
            .toList()
        : List.of();
  }

  /** The name that PostgreSQL gives a column. */
  private static String nameOf(SqlNode node, Environment environment) {
    return ownName(node, environment)
        .or(
            () ->
                castOf(node)
                    .map(cast -> environment.syntax().literal(cast.operand(1)))
                    .map(Casts::columnName))
        .orElse(node.getKind() == SqlKind.CASE ? "case" : UNNAMED);
  }

  private static Optional<String> ownName(SqlNode node, Environment environment) {
    if (node instanceof SqlIdentifier name && !name.isStar()) {
      return Optional.of(name.names.get(name.names.size() - 1));
    } else if (node instanceof SqlSelect select) {
      return Optional.of(nameOf(select.getSelectList().get(0), environment));
    } else if (node instanceof SqlCase choice && choice.getElseOperand() != null) {
      return ownName(choice.getElseOperand(), environment);
    } else if (castOf(node).isPresent()) {
      return ownName(((SqlCall) node).operand(0), environment);
    }
    return switch (node.getKind()) {
      case AS, WITH -> ownName(((SqlCall) node).operand(1), environment);
      case ORDER_BY, UNION, INTERSECT, EXCEPT -> ownName(((SqlCall) node).operand(0), environment);
      case EXISTS -> Optional.of("exists");
      default -> Invocation.of(node).map(Invocation::name).filter(name -> name.matches("\\w+"));
    };
  }

  private static Optional<SqlCall> castOf(SqlNode node) {
    return Invocation.of(node).filter(call -> call.name().equals("::")).map(Invocation::call);
  }
}
