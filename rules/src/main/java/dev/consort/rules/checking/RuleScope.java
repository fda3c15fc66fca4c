package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.rules.syntax.Expression;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables of one rule that have values so far. */
final class RuleScope {
  private static final Set<String> CONSTANTS = Set.of("null", "true", "false");

  private final Map<String, Expr> bound = new HashMap<>();
  private final Map<Expr.Field, Expr> assigned = new HashMap<>();
  private final Set<String> abandoned = new HashSet<>();
  private final List<Problem> problems;
  private int variables;

  /** Whether the body is one of several that a rule stands for. */
  boolean hasAlternatives;

  /** Whether a variable that is assigned a constant just stands for it, and names no unknown. */
  boolean foldsConstants = true;

  RuleScope(List<Problem> problems) {
    this.problems = problems;
  }

  Expr.Field fresh(Type type) {
    return Rule.variable(variables++, type);
  }

  /** Lets a name stand for a variable or a constant. */
  void bind(String name, Expr value) {
    bound.put(name, value);
  }

  /** A new variable that stands for an expression. */
  Expr.Field assign(String name, Expr value) {
    Expr.Field variable = fresh(value.type());
    bound.put(name, variable);
    assigned.put(variable, value instanceof Expr.Field other ? definition(other) : value);
    return variable;
  }

  /** What was assigned to a variable, or else the variable. */
  Expr definition(Expr.Field variable) {
    return assigned.getOrDefault(variable, variable);
  }

  /** Gives up on a variable after a mistake, so that its uses report nothing more. */
  void abandon(String name) {
    abandoned.add(name);
  }

  boolean isSettled(Expression.Variable variable) {
    return bound.containsKey(variable.name()) || abandoned.contains(variable.name());
  }

  @Nullable Expr find(Expression.Variable variable) {
    return find(variable, "bind it in a positive atom, or assign it with `=`");
  }

  /** Its value, or null. The first use of a variable that has none is a problem. */
  @Nullable Expr find(Expression.Variable variable, String help) {
    String name = variable.name();
    Expr value = bound.get(name);
    if (value == null && abandoned.add(name)) {
      String lowered = name.toLowerCase(Locale.ROOT);
      String meant =
          Spelling.didYouMean(name, CONSTANTS.contains(lowered) ? CONSTANTS : bound.keySet());
      problems.add(
          Problem.of(
                  Problem.Category.UNSAFE,
                  "unsafe variable `%s`: nothing in %s binds it"
                      .formatted(name, hasAlternatives ? "one of the alternatives" : "the body"))
              .at(variable.place())
              .withHelp(meant.isEmpty() ? help : meant));
    }
    return value;
  }
}
