package dev.consort.sql.syntax;

import static dev.consort.sql.syntax.ParserToken.first;
import static dev.consort.sql.syntax.ParserToken.qualified;
import static dev.consort.sql.syntax.ParserToken.written;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.grammar.PostgresQueryParser.AnyOrAllContext;
import dev.consort.sql.grammar.PostgresQueryParser.AtLocalContext;
import dev.consort.sql.grammar.PostgresQueryParser.AtZoneContext;
import dev.consort.sql.grammar.PostgresQueryParser.BetweenContext;
import dev.consort.sql.grammar.PostgresQueryParser.CollateContext;
import dev.consort.sql.grammar.PostgresQueryParser.ConjunctionContext;
import dev.consort.sql.grammar.PostgresQueryParser.ConvertedContext;
import dev.consort.sql.grammar.PostgresQueryParser.DistinctContext;
import dev.consort.sql.grammar.PostgresQueryParser.EscapeContext;
import dev.consort.sql.grammar.PostgresQueryParser.ExpressionContext;
import dev.consort.sql.grammar.PostgresQueryParser.ExpressionsContext;
import dev.consort.sql.grammar.PostgresQueryParser.InContext;
import dev.consort.sql.grammar.PostgresQueryParser.InfixContext;
import dev.consort.sql.grammar.PostgresQueryParser.IsContext;
import dev.consort.sql.grammar.PostgresQueryParser.LikeContext;
import dev.consort.sql.grammar.PostgresQueryParser.NotContext;
import dev.consort.sql.grammar.PostgresQueryParser.OfManyContext;
import dev.consort.sql.grammar.PostgresQueryParser.OperatorContext;
import dev.consort.sql.grammar.PostgresQueryParser.OtherInfixContext;
import dev.consort.sql.grammar.PostgresQueryParser.OtherOfManyContext;
import dev.consort.sql.grammar.PostgresQueryParser.OtherPrefixContext;
import dev.consort.sql.grammar.PostgresQueryParser.SelectedContext;
import dev.consort.sql.grammar.PostgresQueryParser.SignedContext;
import dev.consort.sql.grammar.PostgresQueryParser.ValueContext;
import dev.consort.sql.syntax.Token.Kind;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.Collated;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.Quantified;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of expressions from the parser's, down to their operands. */
final class OperatorBuilder {
  private static final List<String> BY_CODE_POINT = List.of("C", "POSIX", "ucs_basic");

  private OperatorBuilder() {}

  static List<SqlExpression> expressions(@Nullable ExpressionsContext list) {
    return list == null ? List.of() : expressions(list.expression());
  }

  static List<SqlExpression> expressions(List<ExpressionContext> list) {
    return list.stream().map(OperatorBuilder::expression).toList();
  }

  static SqlExpression expression(ExpressionContext expression) {
    List<SqlExpression> arms = new ArrayList<>();
    for (ConjunctionContext arm : expression.conjunction()) {
      List<SqlExpression> parts = values(arm.value());
      arms.add(arm.ands.isEmpty() ? parts.get(0) : chain(written(arm.ands.get(0)), parts));
    }
    return expression.ors.isEmpty() ? arms.get(0) : chain(written(expression.ors.get(0)), arms);
  }

  /** One operation for all the operands, whichever way they were bracketed. */
  private static SqlExpression chain(Token connective, List<SqlExpression> operands) {
    List<SqlExpression> flat = new ArrayList<>();
    operands.forEach(operand -> flat.addAll(operand.operandsOf(connective.text())));
    return new OperatorCall(connective.text(), flat, connective.place());
  }

  private static List<SqlExpression> values(List<ValueContext> list) {
    List<SqlExpression> values = new ArrayList<>();
    for (ValueContext value : list) {
      values.add(value(value));
    }
    return values;
  }

  static SqlExpression value(ValueContext value) {
    if (value instanceof SelectedContext it) {
      return OperandBuilder.selected(it);
    } else if (value instanceof InfixContext it) {
      return infix(written(it.op), it.value());
    } else if (value instanceof OtherInfixContext it) {
      return infix(symbol(it.operator()), it.value());
    } else if (value instanceof ConvertedContext it) {
      return new CastTo(value(it.value()), TypeBuilder.type(it.type()), written(it.op).place());
    } else if (value instanceof SignedContext it) {
      return prefix(written(it.op), value(it.value()));
    } else if (value instanceof OtherPrefixContext it) {
      return prefix(symbol(it.operator()), value(it.value()));
    } else if (value instanceof NotContext it) {
      return prefix(written(it.op), value(it.value()));
    } else if (value instanceof CollateContext it) {
      if (!BY_CODE_POINT.contains(qualified(it.qualifiedName()).last())) {
        throw written(it.op).unsupported("a collation other than \"C\"");
      }
      return new Collated(value(it.value()), written(it.op).place());
    } else if (value instanceof AtZoneContext it) {
      return new FunctionCall(
          "timezone", List.of(value(it.value(1)), value(it.value(0))), written(it.op).place());
    } else if (value instanceof AtLocalContext it) {
      throw written(it.op).unsupported("AT LOCAL");
    } else if (value instanceof EscapeContext it) {
      throw written(it.op).error("ESCAPE must follow the pattern of LIKE or SIMILAR TO");
    }
    return test(value);
  }

  private static SqlExpression test(ValueContext value) {
    if (value instanceof IsContext it) {
      return is(it);
    } else if (value instanceof InContext it) {
      return in(it);
    } else if (value instanceof LikeContext it) {
      return like(it);
    } else if (value instanceof BetweenContext it) {
      boolean symmetric = it.order != null && written(it.order).is("symmetric");
      String name = symmetric ? "between symmetric" : "between";
      Place place = written(it.op).place();
      return negated(it.not != null, new OperatorCall(name, values(it.value()), place));
    } else if (value instanceof DistinctContext it) {
      String name = it.not == null ? "is distinct from" : "is not distinct from";
      return new OperatorCall(name, values(it.value()), written(it.op).place());
    } else if (value instanceof OfManyContext it) {
      Token operator = written(it.op);
      String name = it.not == null ? operator.text() : "not " + operator.text();
      return quantified(it.value(), operator.as(Kind.SYMBOL, name), it.anyOrAll());
    }
    var other = (OtherOfManyContext) value;
    return quantified(other.value(), symbol(other.operator()), other.anyOrAll());
  }

  private static Token symbol(OperatorContext operator) {
    Token symbol = written(operator.symbol);
    if (operator.name() != null && !operator.name().getText().equals("pg_catalog")) {
      throw symbol.unsupported(
          "the operator `" + operator.name().getText() + "." + symbol.text() + "`");
    }
    return symbol;
  }

  private static SqlExpression infix(Token operator, List<ValueContext> sides) {
    SqlExpression left = value(sides.get(0));
    List<SqlExpression> operands =
        new ArrayList<>(operator.is("||") ? left.operandsOf("||") : List.of(left));
    SqlExpression right = value(sides.get(1));
    String name = name(operator);
    // This is how PostgreSQL prints LIKE with an escape, and SIMILAR TO.
    String wrapper = right instanceof FunctionCall call ? call.name() : "";
    if (wrapper.equals("similar_to_escape") && operator.is("~", "!~")) {
      name = operator.is("~") ? "similar to" : "not similar to";
      operands.addAll(right.children());
    } else if (wrapper.equals("like_escape") && name.contains("~~")) {
      operands.addAll(right.children());
    } else {
      operands.add(right);
    }
    return new OperatorCall(name, operands, operator.place());
  }

  private static String name(Token operator) {
    return operator.is("!=") ? "<>" : operator.text();
  }

  /** A minus sign is part of a number, so that the least int is one. */
  private static SqlExpression prefix(Token operator, SqlExpression operand) {
    if (operator.is("-") && operand instanceof NumberLiteral number) {
      String digits = number.written();
      return new NumberLiteral(
          digits.startsWith("-") ? digits.substring(1) : "-" + digits, operator.place());
    } else if (!operator.is("+", "-", "~", "not")) {
      throw operator.unsupported("the operator `" + operator.text() + "` before a value");
    }
    return new OperatorCall(operator.text(), List.of(operand), operator.place());
  }

  private static SqlExpression is(IsContext test) {
    Token operator = written(test.op);
    Token property = test.property() == null ? operator : first(test.property());
    if (!property.is("null", "true", "false", "unknown", "isnull", "notnull")) {
      throw property.unsupported(
          "IS " + (property.is("json", "document") ? property.upperCase() : "NORMALIZED"));
    }
    String name =
        (test.not != null || operator.is("notnull") ? "is not " : "is ")
            + (test.property() == null ? "null" : property.text());
    return new OperatorCall(name, List.of(value(test.value())), operator.place());
  }

  private static SqlExpression in(InContext test) {
    SqlExpression left = value(test.value());
    Place place = written(test.op).place();
    List<SqlExpression> operands = new ArrayList<>(List.of(left));
    operands.addAll(expressions(test.expressions()));
    return negated(
        test.not != null,
        test.subquery() == null
            ? new OperatorCall("in", operands, place)
            : new Quantified(left, "=", false, OperandBuilder.subquery(test.subquery()), place));
  }

  private static SqlExpression like(LikeContext test) {
    Token operator = written(test.op);
    List<ValueContext> operands = new ArrayList<>(List.of(test.value(0)));
    operands.addAll(
        test.value(1) instanceof EscapeContext escape ? escape.value() : List.of(test.value(1)));
    String name = operator.is("similar") ? "similar to" : operator.text();
    return new OperatorCall(
        test.not == null ? name : "not " + name, values(operands), operator.place());
  }

  private static SqlExpression quantified(ValueContext left, Token operator, AnyOrAllContext many) {
    return new Quantified(
        value(left),
        name(operator),
        first(many).is("all"),
        many.subquery() == null
            ? expression(many.expression())
            : OperandBuilder.subquery(many.subquery()),
        operator.place());
  }

  private static SqlExpression negated(boolean negated, SqlExpression test) {
    return negated ? new OperatorCall("not", List.of(test), test.place()) : test;
  }
}
