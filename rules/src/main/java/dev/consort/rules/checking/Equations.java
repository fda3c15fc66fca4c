package dev.consort.rules.checking;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Expression.Operation;
import dev.consort.rules.syntax.Expression.Variable;
import dev.consort.rules.syntax.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Orders a body's {@code =} and {@code in} premises by what they need. Each binds a variable that
 * stands alone on one side and has no value yet, and is a test otherwise.
 */
final class Equations {
  private final RuleScope scope;
  private final ExpressionChecker expressions;
  private final List<Problem> problems;
  private final List<Rule.Premise> premises;
  private int generators;

  Equations(
      RuleScope scope,
      ExpressionChecker expressions,
      List<Problem> problems,
      List<Rule.Premise> premises) {
    this.scope = scope;
    this.expressions = expressions;
    this.problems = problems;
    this.premises = premises;
  }

  /** Adds them to the premises, and says whether all were right. */
  boolean solve(List<Operation> equations) {
    boolean right = true;
    List<Operation> pending = new ArrayList<>(equations);
    while (!pending.isEmpty()) {
      Optional<Operation> ready = pending.stream().filter(this::isReady).findFirst();
      if (ready.isPresent()) {
        pending.remove(ready.get());
        right &= ready.get().is("=") ? equate(ready.get()) : generate(ready.get());
      } else {
        scope.find(culprit(pending));
        right = false;
      }
    }
    return right;
  }

  private boolean isReady(Operation equation) {
    long unsettled = unsettled(equation).count();
    return unsettled == 0 || (unsettled == 1 && targets(equation).findAny().isPresent());
  }

  private Stream<Variable> unsettled(Expression expression) {
    return expression.variables().filter(variable -> !scope.isSettled(variable));
  }

  /** The variables that it could bind. */
  private Stream<Variable> targets(Operation equation) {
    return equation.operands().stream()
        .limit(equation.is("in") ? 1 : 2)
        .filter(Variable.class::isInstance)
        .flatMap(this::unsettled);
  }

  /** A variable that holds the others up: if there is one, one that no left side could bind. */
  private Variable culprit(List<Operation> pending) {
    Set<String> onTheLeft =
        pending.stream()
            .flatMap(equation -> targets(equation).limit(1))
            .map(Variable::name)
            .collect(Collectors.toSet());
    return pending.stream()
        .flatMap(this::unsettled)
        .min(Comparator.comparing(variable -> onTheLeft.contains(variable.name())))
        .orElseThrow();
  }

  private boolean equate(Operation equation) {
    Expression left = equation.operands().get(0);
    Expression right = equation.operands().get(1);
    Variable target = targets(equation).findFirst().orElse(null);
    if (target == null) {
      return compare(expressions.check(left), expressions.check(right), equation);
    }
    Expr value = expressions.check(target.equals(left) ? right : left);
    if (value == null) {
      scope.abandon(target.name());
    } else if (value instanceof Expr.Literal && scope.foldsConstants) {
      scope.bind(target.name(), value);
    } else {
      premises.add(new Rule.Assignment(scope.assign(target.name(), value), value));
    }
    return value != null;
  }

  private boolean generate(Operation membership) {
    Expression element = membership.operands().get(0);
    Expression collection = membership.operands().get(1);
    Atom.Generator values = generator(collection);
    if (values == null) {
      unsettled(element).forEach(variable -> scope.abandon(variable.name()));
      return false;
    }
    if (element instanceof Variable target && !scope.isSettled(target)) {
      scope.bind(target.name(), each(values, collection));
      return true;
    }
    Expr tested = expressions.check(element);
    if (values instanceof Atom.Range range && tested != null && tested.type().equals(Type.INT)) {
      premises.add(new Rule.Test(Functions.call(">=", tested, range.start())));
      premises.add(new Rule.Test(Functions.call("<", tested, range.stop())));
      return true;
    }
    return compare(tested, each(values, collection), membership);
  }

  private Expr.Field each(Atom.Generator values, Expression collection) {
    if (++generators == Limits.GENERATORS + 1) {
      problems.add(
          Limits.exceeded("this rule", Limits.GENERATORS, "splits and ranges", collection.place()));
    }
    if (values instanceof Atom.Range range && range.isTooLong().equals(Expr.of(true))) {
      problems.add(
          Problem.of(Problem.Category.LIMIT, "this range " + Limits.TOO_LONG_A_RANGE)
              .at(collection.place()));
    }
    Expr.Field variable = scope.fresh(values.type());
    premises.add(new Rule.Each(variable, values));
    return variable;
  }

  private Atom.@Nullable Generator generator(Expression collection) {
    if (collection instanceof Expression.Call call
        && call.arguments().size() == 2
        && call.arguments().stream().allMatch(argument -> argument.column() == null)) {
      Expression first = call.arguments().get(0).value();
      Expression second = call.arguments().get(1).value();
      if (call.name().key().equals("split")) {
        Expr text = expressions.check(first, Type.TEXT, "what is split");
        Expr separator = expressions.check(second, Type.TEXT, "a separator");
        return text == null || separator == null ? null : new Atom.Split(text, separator);
      }
      if (call.name().key().equals("range")) {
        Expr start = expressions.check(first, Type.INT, "the start of a range");
        Expr stop = expressions.check(second, Type.INT, "the end of a range");
        return start == null || stop == null ? null : new Atom.Range(start, stop);
      }
    }
    problems.add(
        Problem.of(
                Problem.Category.SYNTAX,
                "expected `range(start, stop)`, `split(text, separator)` or a list such as `(1, 2)` after `in`")
            .at(collection.place()));
    return null;
  }

  private boolean compare(@Nullable Expr left, @Nullable Expr right, Operation equation) {
    if (left == null || right == null) {
      return false;
    }
    try {
      Operators.apply("=", List.of(left, right));
    } catch (MismatchException mismatch) {
      problems.add(mismatch.problem().at(equation.place()));
      return false;
    }
    premises.add(new Rule.Equality(left, right));
    return true;
  }
}
