package dev.consort.sql.syntax;

import static dev.consort.sql.syntax.OperatorBuilder.expression;
import static dev.consort.sql.syntax.OperatorBuilder.expressions;
import static dev.consort.sql.syntax.ParserToken.first;
import static dev.consort.sql.syntax.ParserToken.span;
import static dev.consort.sql.syntax.ParserToken.written;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.grammar.PostgresQueryParser.ArrayContext;
import dev.consort.sql.grammar.PostgresQueryParser.BracketedContext;
import dev.consort.sql.grammar.PostgresQueryParser.CallContext;
import dev.consort.sql.grammar.PostgresQueryParser.CaseContext;
import dev.consort.sql.grammar.PostgresQueryParser.CastContext;
import dev.consort.sql.grammar.PostgresQueryParser.ColumnContext;
import dev.consort.sql.grammar.PostgresQueryParser.ConstantContext;
import dev.consort.sql.grammar.PostgresQueryParser.ExistsContext;
import dev.consort.sql.grammar.PostgresQueryParser.IntervalLiteralContext;
import dev.consort.sql.grammar.PostgresQueryParser.PrimaryContext;
import dev.consort.sql.grammar.PostgresQueryParser.RowContext;
import dev.consort.sql.grammar.PostgresQueryParser.ScalarContext;
import dev.consort.sql.grammar.PostgresQueryParser.SelectedContext;
import dev.consort.sql.grammar.PostgresQueryParser.SelectorContext;
import dev.consort.sql.grammar.PostgresQueryParser.SubqueryContext;
import dev.consort.sql.grammar.PostgresQueryParser.TypedLiteralContext;
import dev.consort.sql.tree.FromItem.FunctionRows;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.ArrayOf;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.CaseOf;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.ColumnName;
import dev.consort.sql.tree.SqlExpression.ExistsQuery;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.SqlExpression.RowOf;
import dev.consort.sql.tree.WrittenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Builds the syntax tree of what stands between operators from the parser's. */
final class OperandBuilder {
  private OperandBuilder() {}

  static SqlExpression selected(SelectedContext operand) {
    if (operand.primary() instanceof BracketedContext
        && operand.selector().size() == 1
        && first(operand.selector(0)).is(".")
        && primary(operand.primary()) instanceof FunctionCall call) {
      String name = call.name() + "." + operand.stop.getText().toLowerCase(Locale.ROOT);
      if (FunctionRows.isColumnOfPairs(name)) {
        return call.named(name);
      }
    }
    List<String> parts = new ArrayList<>(List.of(operand.start.getText()));
    boolean star = false;
    List<SelectorContext> subscripts = new ArrayList<>();
    for (SelectorContext selector : operand.selector()) {
      if (first(selector).is("[") && !star) {
        subscripts.add(selector);
      } else if (star || !subscripts.isEmpty() || !(operand.primary() instanceof ColumnContext)) {
        throw written(selector.stop).unsupported("a field of a row");
      } else {
        star = selector.label() == null;
        parts.add(selector.stop.getText());
      }
    }
    SqlExpression value;
    if (operand.primary() instanceof ColumnContext) {
      Identifier name =
          new Identifier(
              parts,
              span(
                  operand,
                  parts.size() == 1 ? operand.primary() : operand.selector(parts.size() - 2)));
      value = star ? new AllColumns(name) : new ColumnName(name);
    } else {
      value = primary(operand.primary());
    }
    for (SelectorContext subscript : subscripts) {
      value = subscripted(value, subscript);
    }
    return value;
  }

  private static SqlExpression subscripted(SqlExpression array, SelectorContext subscript) {
    Place place = first(subscript).place();
    if (subscript.colon == null && subscript.lower == null) {
      throw first(subscript).error("expected a position between the brackets");
    }
    SqlExpression lower =
        subscript.lower == null ? new NumberLiteral("1", place) : expression(subscript.lower);
    SqlExpression upper =
        subscript.upper == null
            ? new NumberLiteral(String.valueOf(Integer.MAX_VALUE), place)
            : expression(subscript.upper);
    return subscript.colon == null
        ? new SqlExpression.OperatorCall("[]", List.of(array, lower), place)
        : new SqlExpression.OperatorCall("[:]", List.of(array, lower, upper), place);
  }

  private static SqlExpression primary(PrimaryContext primary) {
    Token first = first(primary);
    Place place = first.place();
    if (primary instanceof ConstantContext) {
      return constant(first);
    } else if (primary instanceof BracketedContext it) {
      List<SqlExpression> members = expressions(it.expressions());
      return members.size() == 1 ? members.get(0) : new RowOf(members, place);
    } else if (primary instanceof CallContext it) {
      return CallBuilder.call(it);
    } else if (primary instanceof ScalarContext it) {
      return subquery(it.subquery());
    } else if (primary instanceof ExistsContext it) {
      return new ExistsQuery(QueryBuilder.query(it.query()), place);
    } else if (primary instanceof CaseContext it) {
      return new CaseOf(
          it.subject == null ? null : expression(it.subject),
          expressions(it.whens),
          expressions(it.thens),
          it.otherwise == null ? new PlainLiteral(null, place) : expression(it.otherwise),
          place);
    } else if (primary instanceof CastContext it) {
      return new CastTo(expression(it.expression()), TypeBuilder.type(it.type()), place);
    } else if (primary instanceof TypedLiteralContext it) {
      return new CastTo(constant(written(it.stop)), TypeBuilder.named(it.typeName()), place);
    } else if (primary instanceof IntervalLiteralContext it) {
      WrittenType type = new WrittenType(TypeBuilder.interval(it.intervalFields()), place);
      return new CastTo(constant(written(it.STRING().getSymbol())), type, place);
    } else if (primary instanceof RowContext it) {
      return new RowOf(expressions(it.expressions()), place);
    } else if (primary instanceof ArrayContext it) {
      if (it.elements() == null) {
        return new SqlExpression.FunctionCall("array", List.of(subquery(it.subquery())), place);
      } else if (!it.elements().elements().isEmpty()) {
        throw first.unsupported("an array of arrays");
      }
      return new ArrayOf(expressions(it.elements().expressions()), place);
    }
    return CallBuilder.withKeywords(primary);
  }

  private static SqlExpression constant(Token token) {
    return switch (token.kind()) {
      case NUMBER -> new NumberLiteral(token.text(), token.place());
      case STRING -> new PlainLiteral(token.text(), token.place());
      default -> new PlainLiteral(token.is("null") ? null : token.is("true"), token.place());
    };
  }

  static SqlExpression subquery(SubqueryContext subquery) {
    return new BracketedQuery(QueryBuilder.query(subquery.query()), first(subquery).place());
  }
}
