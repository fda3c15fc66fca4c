package dev.consort.rules.syntax;

import dev.consort.rules.grammar.DatalogParser;
import dev.consort.rules.grammar.DatalogParser.ArgumentContext;
import dev.consort.rules.grammar.DatalogParser.AtomContext;
import dev.consort.rules.grammar.DatalogParser.BodyContext;
import dev.consort.rules.grammar.DatalogParser.CallContext;
import dev.consort.rules.grammar.DatalogParser.ConstantContext;
import dev.consort.rules.grammar.DatalogParser.ExpressionContext;
import dev.consort.rules.grammar.DatalogParser.GroupContext;
import dev.consort.rules.grammar.DatalogParser.InfixContext;
import dev.consort.rules.grammar.DatalogParser.NullTestContext;
import dev.consort.rules.grammar.DatalogParser.PrefixContext;
import dev.consort.rules.grammar.DatalogParser.PremiseContext;
import dev.consort.rules.grammar.DatalogParser.UseContext;
import dev.consort.rules.grammar.DatalogParser.VariableContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Turns ANTLR's trees of atoms and premises into records. */
record ExpressionBuilder(Spans spans) {
  /** A rule's premises, or one group of all its alternatives. */
  List<Expression> body(BodyContext body) {
    Expression.Group group = group(body, body, 0);
    return group.alternatives().size() == 1 ? group.alternatives().get(0) : List.of(group);
  }

  private Expression.Group group(BodyContext body, ParserRuleContext whole, int depth) {
    return new Expression.Group(
        body.alternative().stream()
            .map(each -> each.premise().stream().map(premise -> premise(premise, depth)).toList())
            .toList(),
        spans.place(whole));
  }

  private Expression premise(PremiseContext premise, int depth) {
    if (premise.expression().size() == 1) {
      return expression(premise.expression(0), depth);
    }
    Expression collection = expression(premise.expression(1), depth + 1);
    boolean isListOfOne =
        premise.expression(1) instanceof GroupContext
            && !(collection instanceof Expression.Group)
            && !(collection instanceof Expression.Call call
                && Set.of("split", "range").contains(call.name().key()));
    return new Expression.Operation(
        spans.name(premise.getChild(TerminalNode.class, 0).getSymbol()),
        List.of(
            expression(premise.expression(0), depth + 1),
            isListOfOne
                ? new Expression.Group(List.of(List.of(collection)), collection.place())
                : collection),
        spans.place(premise));
  }

  Expression.Call call(AtomContext atom, int depth) {
    return new Expression.Call(
        spans.name(atom.start), arguments(atom.argument(), depth), spans.place(atom));
  }

  Expression.Call row(DatalogParser.RowContext row) {
    Name name =
        row.TEXT() == null
            ? spans.name(row.start)
            : new Name(spans.text(row.start), spans.place(row.start));
    return new Expression.Call(name, arguments(row.argument(), 0), spans.place(row));
  }

  private List<Expression.Argument> arguments(List<ArgumentContext> written, int depth) {
    List<Expression.Argument> arguments = new ArrayList<>(written.size());
    for (ArgumentContext argument : written) {
      Name column = argument.getChildCount() > 1 ? spans.name(argument.start) : null;
      arguments.add(new Expression.Argument(column, expression(argument.expression(), depth + 1)));
    }
    return arguments;
  }

  Expression expression(ExpressionContext expression, int depth) {
    if (depth > Limits.DEPTH) {
      throw spans.tooDeep(expression.start);
    } else if (expression instanceof ConstantContext constant) {
      return constant(constant.value);
    } else if (expression instanceof UseContext use) {
      return variable(use.variable());
    } else if (expression instanceof CallContext call) {
      return call(call.atom(), depth);
    } else if (expression instanceof GroupContext brackets) {
      Expression.Group group = group(brackets.body(), brackets, depth + 1);
      List<Expression> parts = group.parts().toList();
      return parts.size() == 1 ? parts.get(0) : group;
    } else if (expression instanceof InfixContext infix) {
      return operation(spans.name(infix.operator), infix, depth);
    } else if (expression instanceof NullTestContext test) {
      String operator = test.not == null ? "is null" : "is not null";
      return operation(new Name(operator, spans.place(test)), test, depth);
    } else if (expression instanceof PrefixContext prefix) {
      // The sign is part of a number: the least int has no positive counterpart.
      return prefix.operator.getText().equals("-")
              && prefix.expression() instanceof ConstantContext constant
              && constant(constant.value) instanceof Expression.Numeral numeral
          ? new Expression.Numeral("-" + numeral.text(), spans.place(prefix))
          : operation(spans.name(prefix.operator), prefix, depth);
    }
    return new Expression.Wildcard(spans.place(expression));
  }

  private Expression operation(Name operator, ParserRuleContext whole, int depth) {
    List<Expression> operands = new ArrayList<>(2);
    for (ExpressionContext operand : whole.getRuleContexts(ExpressionContext.class)) {
      operands.add(expression(operand, depth + 1));
    }
    return new Expression.Operation(operator, operands, spans.place(whole));
  }

  private Expression constant(Token value) {
    return switch (value.getType()) {
      case DatalogParser.TEXT -> new Expression.Constant(spans.text(value), spans.place(value));
      case DatalogParser.TRUE -> new Expression.Constant(true, spans.place(value));
      case DatalogParser.FALSE -> new Expression.Constant(false, spans.place(value));
      case DatalogParser.NULL -> new Expression.Constant(null, spans.place(value));
      default -> new Expression.Numeral(value.getText(), spans.place(value));
    };
  }

  Expression.Variable variable(VariableContext variable) {
    return new Expression.Variable(variable.getText(), spans.place(variable));
  }
}
