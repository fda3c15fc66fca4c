package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.tree.Located;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.CaseOf;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.Collated;
import dev.consort.sql.tree.SqlExpression.ColumnName;
import dev.consort.sql.tree.SqlExpression.ExistsQuery;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.CombinedQuery;
import dev.consort.sql.tree.SqlQuery.QualifiedQuery;
import dev.consort.sql.tree.SqlQuery.SelectEntry;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a select list, before it is bound.
 *
 * @param column the value, if the node is a {@code *}
 */
record SelectItem(String name, SqlExpression node, @Nullable Expr column) {
  private static final String UNNAMED = "?column?";

  static List<SelectItem> expand(SelectEntry entry, Environment environment) {
    if (entry.value() instanceof AllColumns star) {
      return environment.scope().expand(star.name(), environment).stream()
          .map(column -> new SelectItem(column.name(), star, column.value()))
          .toList();
    } else if (entry.value() instanceof FunctionCall call && call.name().endsWith(".*")) {
      return RowFunctions.PAIR.stream()
          .map(name -> new SelectItem(name, call.named(call.name().replace("*", name)), null))
          .toList();
    }
    return List.of(new SelectItem(nameOf(entry), entry.value(), null));
  }

  static SelectItem unnamed(SqlExpression node) {
    return new SelectItem(UNNAMED, node, null);
  }

  /** The columns that an entry of ORDER BY or GROUP BY picks by position or by name. */
  static List<Integer> positions(SqlExpression entry, List<String> names, Environment environment) {
    if (entry instanceof NumberLiteral || entry instanceof PlainLiteral) {
      long position = new Expressions("ORDER BY", environment).wholeConstant(entry);
      if (position < 1 || position > names.size()) {
        String message = "the select list has no column " + position;
        throw environment.problem(Category.NAME, message, entry).exception();
      }
      return List.of((int) position - 1);
    }
    SqlExpression bare = entry instanceof Collated it ? it.value() : entry;
    // COLLATE makes an expression of a name, so an input column comes first.
    if (!(bare instanceof ColumnName column)
        || !column.name().isSimple()
        || (entry instanceof Collated && environment.scope().hasColumn(column.name().last()))) {
      return List.of();
    }
    return IntStream.range(0, names.size())
        .filter(index -> names.get(index).equalsIgnoreCase(column.name().last()))
        .boxed()
        .toList();
  }

  static ConsortException ambiguous(String name, Located entry, Environment environment) {
    return environment
        .problem(Category.NAME, "`" + name + "` is ambiguous", entry)
        .coded(Problem.Code.AMBIGUOUS_COLUMN)
        .exception();
  }

  /** The name that PostgreSQL gives a column. */
  private static String nameOf(SelectEntry entry) {
    return Optional.ofNullable(entry.alias())
        .or(() -> ownName(entry.value()))
        .orElseGet(() -> lastResort(entry.value()));
  }

  private static Optional<String> ownName(SqlExpression node) {
    if (node instanceof ColumnName column) {
      return Optional.of(column.name().last());
    } else if (node instanceof FunctionCall call) {
      return Optional.of(call.name().substring(call.name().lastIndexOf('.') + 1));
    } else if (node instanceof BracketedQuery it) {
      return Optional.of(firstName(it.query()));
    } else if (node instanceof CaseOf choice) {
      return ownName(choice.otherwise());
    } else if (node instanceof CastTo || node instanceof Collated) {
      return ownName(node.children().get(0));
    }
    if (node instanceof OperatorCall call && call.operator().equals("overlaps")) {
      return Optional.of("overlaps");
    } else if (node instanceof OperatorCall call && call.operator().startsWith("[")) {
      return ownName(call.children().get(0));
    } else if (node instanceof SqlExpression.ArrayOf) {
      return Optional.of("array");
    }
    return node instanceof ExistsQuery ? Optional.of("exists") : Optional.empty();
  }

  private static String lastResort(SqlExpression node) {
    if (node instanceof Collated it) {
      return lastResort(it.value());
    }
    return node instanceof CastTo cast
        ? Casts.columnName(cast.type().name())
        : node instanceof CaseOf ? "case" : UNNAMED;
  }

  private static String firstName(SqlQuery query) {
    if (query instanceof QualifiedQuery it) {
      return firstName(it.body());
    } else if (query instanceof CombinedQuery it) {
      return firstName(it.left());
    }
    return query instanceof SelectQuery it ? nameOf(it.entries().get(0)) : "column1";
  }
}
