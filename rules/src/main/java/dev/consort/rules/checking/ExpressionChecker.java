package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types expressions. Null stands for one with a mistake that has been reported. */
final class ExpressionChecker {
  private final RuleScope scope;
  private final Schema schema;
  private final List<Problem> problems;

  ExpressionChecker(RuleScope scope, Schema schema, List<Problem> problems) {
    this.scope = scope;
    this.schema = schema;
    this.problems = problems;
  }

  /** Checks an expression whose {@code role} needs one type. */
  @Nullable Expr check(Expression expression, Type wanted, String role) {
    Expr value = check(expression);
    if (value == null || value.type().equals(wanted)) {
      return value;
    }
    return Fitting.isNull(value)
        ? Expr.nullOf(wanted)
        : refuse(
            Problem.of(Problem.Category.TYPE, role + " must be " + wanted + ", not " + value.type())
                .at(expression.place()));
  }

  @Nullable Expr check(Expression expression) {
    if (Constants.isConstant(expression)) {
      return Constants.read(expression, problems);
    } else if (expression instanceof Expression.Variable variable) {
      return scope.find(variable);
    } else if (expression instanceof Expression.Group group) {
      return refuse(
          Problem.of(
                  Problem.Category.SYNTAX,
                  "brackets with `,` or `;` in them have no value, and cannot be negated")
              .at(group.place())
              .withHelp("put these premises in a relation of their own, and read or negate that"));
    } else if (expression instanceof Expression.Operation operation && operation.is("in")) {
      return membership(operation);
    } else if (expression instanceof Expression.Operation operation) {
      return apply(operation.operator(), operation.operands(), operation);
    } else if (expression instanceof Expression.Call call) {
      return call(call);
    }
    return refuse(
        Problem.of(Problem.Category.UNSAFE, "`_` has no value")
            .at(expression.place())
            .withHelp("`_` can only be a whole argument of an atom in the body"));
  }

  private @Nullable Expr membership(Expression.Operation in) {
    List<Expression> values = Alternatives.listed(in).orElse(null);
    return values == null
        ? refuse(
            Problem.of(
                    Problem.Category.SYNTAX,
                    "inside an expression, `in` needs a list such as `(1, 2)`")
                .at(in.operands().get(1).place()))
        : apply(
            in.operator(),
            Stream.concat(Stream.of(in.operands().get(0)), values.stream()).toList(),
            in);
  }

  private @Nullable Expr call(Expression.Call call) {
    Name name = call.name();
    if (!Operators.isFunction(name.key())) {
      return refuse(notAFunction(name).at(name.place()));
    }
    for (Expression.Argument argument : call.arguments()) {
      if (argument.column() != null) {
        return refuse(
            Problem.of(Problem.Category.SYNTAX, "a function's arguments have no names")
                .at(argument.column().place()));
      }
    }
    return apply(name, call.arguments().stream().map(Expression.Argument::value).toList(), call);
  }

  private Problem notAFunction(Name name) {
    Problem unknown = Problem.of(Problem.Category.NAME, "unknown function `" + name + "`");
    if (schema.knows(name)) {
      return unknown.withHelp("`" + name + "` is a relation: write it as a premise of its own");
    }
    return switch (name.key()) {
      case "split" -> unknown.withHelp("write `Piece in split(Text, \",\")` as a premise");
      case "range" -> unknown.withHelp("write `N in range(0, 10)` as a premise");
      case "unknown" ->
          Problem.of(Problem.Category.SYNTAX, "`unknown(\"…\")` can only be an argument of a fact")
              .withHelp("a rule makes unknowns with `exists`");
      case "count", "sum", "avg", "min", "max" ->
          Problem.of(
                  Problem.Category.UNSUPPORTED,
                  "`" + name + "` can only be a whole argument of a head")
              .withHelp("aggregate in one rule, and use the result in another");
      case "now", "random", "current_date", "current_timestamp" ->
          Problem.of(
              Problem.Category.UNSUPPORTED,
              "`" + name + "` is not supported: its result would change while the data does not");
      default -> unknown.withHelp(Operators.didYouMean(name.text()));
    };
  }

  private @Nullable Expr apply(Name function, List<Expression> operands, Expression whole) {
    List<Expr> arguments = new ArrayList<>();
    for (Expression operand : operands) {
      Expr argument = check(operand);
      if (argument != null) {
        arguments.add(schema.inOwnZone(argument));
      }
    }
    if (arguments.size() < operands.size()) {
      return null;
    }
    Expr result;
    try {
      result = Operators.apply(function.key(), arguments);
    } catch (MismatchException mismatch) {
      return refuse(mismatch.problem().at(whole.place()));
    }
    if (remaining(result, Limits.EXPRESSION_SIZE, Limits.DEPTH) >= 0) {
      return result;
    }
    String what = "with its variables written out, this expression";
    return refuse(
        Limits.exceeded(
                what, Limits.EXPRESSION_SIZE, "parts or " + Limits.DEPTH + " levels", whole.place())
            .withHelp("compute a part of it in a relation of its own"));
  }

  /** What is left of a budget of parts. Counting stops when that or the levels run out. */
  private int remaining(Expr expression, int parts, int levels) {
    Expr written = expression instanceof Expr.Field field ? scope.definition(field) : expression;
    int left = levels == 0 ? -1 : parts - 1;
    if (written instanceof Expr.Call call) {
      for (int index = 0; index < call.arguments().size() && left >= 0; index++) {
        left = remaining(call.arguments().get(index), left, levels - 1);
      }
    }
    return left;
  }

  private @Nullable Expr refuse(Problem problem) {
    problems.add(problem);
    return null;
  }
}
