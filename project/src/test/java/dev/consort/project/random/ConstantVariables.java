package dev.consort.project.random;

import dev.consort.project.random.Model.Among;
import dev.consort.project.random.Model.Apply;
import dev.consort.project.random.Model.Assign;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Constant;
import dev.consort.project.random.Model.Either;
import dev.consort.project.random.Model.Premise;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.random.Model.Term;
import dev.consort.project.random.Model.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The variables that a rule sets to a constant, which are no part of its unknowns' names. */
final class ConstantVariables {
  /** These give a constant when their operands are constants. */
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "to_int", "to_float");

  private ConstantVariables() {}

  /** None in a rule with alternatives, where each choice has unknowns of its own. */
  static Set<String> of(Rule rule) {
    Map<String, Boolean> isNull = new HashMap<>();
    for (Premise premise : rule.body()) {
      if (premise instanceof Either
          || (premise instanceof Among among && !onlyTests(among, rule))) {
        return Set.of();
      }
      if (premise instanceof Assign assign && isConstant(assign.value(), isNull)) {
        isNull.put(assign.target().name(), isNull(assign.value(), isNull));
      }
    }
    return isNull.keySet();
  }

  private static boolean isConstant(Term term, Map<String, Boolean> known) {
    if (term instanceof Apply apply) {
      return ARITHMETIC.contains(apply.function())
          && apply.operands().stream()
              .allMatch(each -> isConstant(each, known) && !isNull(each, known));
    }
    return term instanceof Constant
        || (term instanceof Variable variable && known.containsKey(variable.name()));
  }

  private static boolean isNull(Term constant, Map<String, Boolean> known) {
    return constant instanceof Variable variable
        ? known.get(variable.name())
        : constant.equals(new Constant(null));
  }

  /** Whether the list holds only constants, and tests an expression or a value from an atom. */
  private static boolean onlyTests(Among among, Rule rule) {
    return among.values().stream().flatMap(Term::variables).findAny().isEmpty()
        && (!(among.element() instanceof Variable)
            || rule.body().stream()
                .anyMatch(
                    premise ->
                        premise instanceof Atom atom
                            && !atom.negated()
                            && atom.arguments().contains(among.element())));
  }
}
