package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Checks a rule's body, in which order means nothing: positive atoms bind their variables first,
 * then assignments and splits bind theirs, and all else only tests.
 */
final class BodyChecker {
  /** An atom with one argument per column. */
  private record Aligned(Relation relation, List<Expression> arguments, boolean negated) {}

  private final RuleScope scope;
  private final ExpressionChecker expressions;
  private final Schema schema;
  private final List<Problem> problems;
  private final List<Aligned> atoms = new ArrayList<>();
  private final List<Expression.Operation> equations = new ArrayList<>();
  private final List<Expression> tests = new ArrayList<>();
  private final List<Rule.Premise> premises = new ArrayList<>();
  private final Set<String> bound = new HashSet<>();
  private boolean complete = true;

  BodyChecker(
      RuleScope scope, ExpressionChecker expressions, Schema schema, List<Problem> problems) {
    this.scope = scope;
    this.expressions = expressions;
    this.schema = schema;
    this.problems = problems;
  }

  Optional<List<Rule.Premise>> check(List<Expression> body) {
    body.forEach(this::classify);
    bindAtomVariables();
    complete &= new Equations(scope, expressions, problems, premises).solve(equations);
    atoms.forEach(this::match);
    for (Expression test : tests) {
      Expr condition = expressions.check(test, Type.BOOL, "a condition");
      if (condition == null) {
        complete = false;
      } else {
        premises.add(new Rule.Test(condition));
      }
    }
    return complete ? Optional.of(List.copyOf(premises)) : Optional.empty();
  }

  private void classify(Expression premise) {
    if (premise instanceof Expression.Call call && isAtom(call)) {
      align(call, false);
    } else if (!(premise instanceof Expression.Operation operation)) {
      tests.add(premise);
    } else if (operation.is("!")
        && operation.operands().get(0) instanceof Expression.Call call
        && isAtom(call)) {
      align(call, true);
    } else if (operation.is("=")
        || (operation.is("in") && Alternatives.listed(operation).isEmpty())) {
      equations.add(operation);
    } else {
      tests.add(premise);
    }
  }

  /** A relation may have a function's name. */
  private boolean isAtom(Expression.Call call) {
    return schema.knows(call.name()) || !Operators.isTest(call.name().key());
  }

  private void align(Expression.Call atom, boolean negated) {
    Relation relation = schema.resolve(atom.name(), problems);
    List<Expression> arguments =
        relation == null ? null : AtomArguments.align(atom, relation, true, problems).orElse(null);
    if (relation != null && arguments != null) {
      atoms.add(new Aligned(relation, arguments, negated));
    } else if (!negated || !schema.isUnpublished(atom.name().key())) {
      complete = false;
      atom.variables().forEach(variable -> scope.abandon(variable.name()));
    }
  }

  /** A variable that joins columns of several types takes the narrowest, whatever the order. */
  private void bindAtomVariables() {
    Map<String, Type> types = new LinkedHashMap<>();
    for (Aligned atom : atoms) {
      for (int column = 0; column < atom.arguments().size() && !atom.negated(); column++) {
        if (atom.arguments().get(column) instanceof Expression.Variable variable) {
          Type type = atom.relation().columns().get(column).type();
          types.merge(variable.name(), type, BodyChecker::narrower);
        }
      }
    }
    types.forEach((name, type) -> scope.bind(name, scope.fresh(type)));
  }

  private static Type narrower(Type first, Type second) {
    Comparator<Type> width =
        Comparator.comparing(
                (Type type) ->
                    type.equals(Type.FLOAT) || type.equals(Type.TIMESTAMP) || !type.isBasic())
            .thenComparing(type -> type.isBasic() ? "" : type.encoded())
            .thenComparingInt(Type::scale)
            .thenComparingInt(Type::precision);
    return Operators.comparable(first, second) && width.compare(second, first) < 0 ? second : first;
  }

  private void match(Aligned atom) {
    SortedMap<Integer, Expr> values = new TreeMap<>();
    for (int column = 0; column < atom.arguments().size(); column++) {
      if (!(atom.arguments().get(column) instanceof Expression.Wildcard)) {
        Expr value = argument(atom, column);
        if (value == null) {
          complete = false;
        } else {
          values.put(column, value);
        }
      }
    }
    premises.add(new Rule.Match(atom.relation(), values, atom.negated()));
  }

  private @Nullable Expr argument(Aligned atom, int index) {
    Expression argument = atom.arguments().get(index);
    Column column = atom.relation().columns().get(index);
    Expr value =
        atom.negated() && argument instanceof Expression.Variable variable
            ? scope.find(variable, "a negated atom binds nothing: write `_` for any value")
            : expressions.check(argument);
    boolean binds =
        argument instanceof Expression.Variable variable
            && !atom.negated()
            && bound.add(variable.name());
    if (value != null && !binds && !column.type().hasEquality()) {
      problems.add(
          Problem.of(
                  Problem.Category.TYPE,
                  "the column `%s` is %s, whose values cannot be compared"
                      .formatted(column.name(), column.type()))
              .at(argument.place())
              .withHelp("give it a variable of its own, and compare `to_text` of that"));
      return null;
    } else if (value == null
        || Fitting.isNull(value)
        || Operators.comparable(value.type(), column.type())) {
      return value;
    } else if (Fitting.standsFor(value, column.type())
        && Fitting.fit(value, column.type()) != null) {
      return Fitting.fit(value, column.type());
    }
    problems.add(Fitting.mismatch(value, atom.relation(), index).at(argument.place()));
    return null;
  }
}
