package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.WindowFunction;
import dev.consort.sql.rows.Logic;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;

/** Turns each form of expression into a call of the algebra's function table. */
record Scalars(Expressions expressions) {
  private static final int LONGEST_RUN = 100;

  Expr bind(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      return expressions.column(name);
    }
    if (node instanceof SqlLiteral literal) {
      return literal(literal);
    }
    if (node instanceof SqlCase choice) {
      return choice(choice);
    }
    if (!(node instanceof SqlCall call)) {
      throw environment().unsupported("this expression", node);
    }
    return Invocation.of(call)
        .map(this::function)
        .or(() -> new Comparisons(expressions).bind(call))
        .orElseGet(() -> operator(call));
  }

  /** What a name means if no column has it. */
  Expr withoutColumn(SqlIdentifier name) {
    if (name.isStar()) {
      throw environment().unsupported("a whole row as a value", name);
    }
    if (name.toString().matches("current_(date|time|timestamp|user)|localtime(stamp)?")) {
      return Functions.call(name.toString());
    }
    throw environment().scope().unknown(name, environment());
  }

  private Expr literal(SqlLiteral literal) {
    String written = environment().syntax().literal(literal);
    if (literal instanceof SqlCharStringLiteral) {
      return Expr.of(written);
    }
    if (literal instanceof SqlNumericLiteral) {
      return Casts.number(literal.getValueAs(BigDecimal.class), written);
    }
    return literal.getValue() == null ? Expr.nullOf(Type.TEXT) : Expr.of(literal.booleanValue());
  }

  private Expr choice(SqlCase choice) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    List<Expr> passed = new ArrayList<>();
    for (int i = 0; i < choice.getWhenOperands().size(); i++) {
      SqlNode when = choice.getWhenOperands().get(i);
      SqlNode then = choice.getThenOperands().get(i);
      Expr condition = expressions.guarded(passed, () -> expressions.flag(when));
      List<Expr> reached = Stream.concat(passed.stream(), Stream.of(condition)).toList();
      conditions.add(condition);
      results.add(expressions.guarded(reached, () -> expressions.part(then)));
      passed.add(Logic.unless(condition));
    }
    SqlNode otherwise = Objects.requireNonNull(choice.getElseOperand());
    results.add(expressions.guarded(passed, () -> expressions.part(otherwise)));
    List<Expr> arguments = new ArrayList<>(Casts.adapted(results));
    for (int i = 0; i < conditions.size(); i++) {
      arguments.add(2 * i, conditions.get(i));
    }
    return Functions.call("case", arguments);
  }

  private Expr function(Invocation invocation) {
    String name = invocation.name();
    List<SqlNode> arguments = invocation.arguments();
    if (invocation.isAggregate() || invocation.window() != null) {
      return expressions.aggregateOrWindow(invocation);
    }
    if (WindowFunction.named(name).isPresent()) {
      throw environment().invalid("`" + name + "` needs OVER", invocation.call());
    }
    if (name.equals("::")) {
      Expr value = expressions.part(arguments.get(0));
      String type = environment().syntax().literal(arguments.get(1));
      return environment().at(arguments.get(1), () -> Casts.cast(value, type));
    }
    if (!Functions.names().contains(name)) {
      refuseUnknown(name, invocation.call());
    }
    if (name.equals("||")) {
      return concatenated(arguments.stream().map(expressions::part).toList());
    }
    return apply(name, arguments);
  }

  /** A long chain goes in runs, as engines limit depth. Each starts with a text, for its types. */
  private static Expr concatenated(List<Expr> values) {
    BinaryOperator<Expr> concat = (left, right) -> Functions.call("||", left, right);
    List<Expr> runs = new ArrayList<>();
    for (int start = 0; start < values.size(); start += LONGEST_RUN) {
      Stream<Expr> run = values.stream().skip(start).limit(LONGEST_RUN);
      runs.add(start == 0 ? run.reduce(concat).orElseThrow() : run.reduce(Expr.of(""), concat));
    }
    return runs.stream().reduce(concat).orElseThrow();
  }

  private void refuseUnknown(String name, SqlNode call) {
    try {
      Functions.call(name);
    } catch (MismatchException refusal) {
      if (refusal.problem().category() != Category.NAME) {
        throw refusal;
      }
    }
    Stream<String> aggregates =
        Stream.of(AggregateFunction.values()).map(AggregateFunction::sqlName);
    boolean operator = !name.matches(".*\\w.*");
    String what = "the " + (operator ? "operator" : "function") + " `" + name + "`";
    List<String> known = Stream.concat(Functions.names().stream(), aggregates).toList();
    throw environment()
        .problem(Category.UNSUPPORTED, what + " is not supported", call)
        .withHelp(operator ? "" : Spelling.didYouMean(name, known))
        .exception();
  }

  private Expr operator(SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    return switch (call.getKind()) {
      case AND, OR -> connective(name, Trees.operands(call, call.getKind()));
      case BETWEEN -> between((SqlBetweenOperator) call.getOperator(), operands);
      case ROW -> throw environment().unsupported("a row as a value", call);
      case LITERAL_CHAIN ->
          throw environment().invalid("expected `,` or `||` after this string", call);
      default -> {
        if (name.endsWith(" unknown")) {
          Expr flag = expressions.flag(operands.get(0));
          yield Functions.call(name.replace("unknown", "null"), flag);
        }
        if (!Functions.names().contains(name)) {
          throw environment().unsupported(call.getOperator().getName(), call);
        }
        yield apply(name, operands);
      }
    };
  }

  /** Each operand is evaluated only where those before it leave the answer open. */
  private Expr connective(String name, List<SqlNode> operands) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> open = new ArrayList<>();
    for (SqlNode operand : operands) {
      Expr condition = expressions.guarded(open, () -> expressions.flag(operand));
      conditions.add(condition);
      open.add(Logic.unless(name.equals("or") ? condition : Logic.not(condition)));
    }
    return Functions.call(name, conditions);
  }

  private Expr between(SqlBetweenOperator operator, List<SqlNode> operands) {
    Expr between = apply("between", operands);
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      List<SqlNode> reversed = List.of(operands.get(0), operands.get(2), operands.get(1));
      between = Functions.call("or", between, apply("between", reversed));
    }
    return operator.isNegated() ? Logic.not(between) : between;
  }

  Expr apply(String name, List<SqlNode> operands) {
    List<Expr> values = operands.stream().map(expressions::part).toList();
    try {
      return Functions.call(name, values);
    } catch (MismatchException mismatch) {
      return Functions.call(name, Casts.adapted(values));
    }
  }

  private Environment environment() {
    return expressions.environment();
  }
}
