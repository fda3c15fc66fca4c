package dev.consort.rules.lowering;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.rules.checking.Rule;
import dev.consort.rules.syntax.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A split or a range whose operand fails gives no values, and so no binding that could report the
 * failure. Nor does a range that is too long. A guard reports it: the rule without that premise and
 * all that needs its values, under a condition that evaluates the operands and is never true.
 */
final class GeneratorGuards {
  private GeneratorGuards() {}

  /** Guards have guards, since a second generator may fail for the same row. */
  static List<Rule> of(Rule rule) {
    List<Rule> rules = new ArrayList<>(List.of(rule));
    Set<Expr.Field> fallible = new HashSet<>();
    for (Rule.Premise premise : rule.body()) {
      if (!needs(premise, fallible) && evaluated(premise).noneMatch(Expr::canFail)) {
        continue;
      }
      if (premise instanceof Rule.Assignment assignment) {
        fallible.add(assignment.variable());
      } else if (premise instanceof Rule.Each generator) {
        rules.addAll(
            rules.stream()
                .filter(each -> each.body().contains(generator))
                .map(each -> guard(each, generator))
                .toList());
      }
    }
    return rules.subList(1, rules.size());
  }

  private static Rule guard(Rule rule, Rule.Each generator) {
    Set<Expr.Field> lost = new HashSet<>(Set.of(generator.variable()));
    for (Rule.Premise premise : rule.body()) {
      if (premise instanceof Rule.Assignment assignment && needs(premise, lost)) {
        lost.add(assignment.variable());
      } else if (premise instanceof Rule.Each later && needs(premise, lost)) {
        lost.add(later.variable());
      }
    }
    List<Rule.Premise> body = new ArrayList<>();
    for (Rule.Premise premise : rule.body()) {
      if (premise instanceof Rule.Match match && !match.negated()) {
        var arguments = new TreeMap<>(match.arguments());
        arguments.values().removeIf(argument -> argument.fields().anyMatch(lost::contains));
        body.add(new Rule.Match(match.relation(), arguments, false));
      } else if (!premise.equals(generator) && !needs(premise, lost)) {
        body.add(premise);
      }
    }
    Expr[] evaluated =
        evaluated(generator).map(each -> Expr.test(Function.EVALUATES, each)).toArray(Expr[]::new);
    body.add(new Rule.Test(Expr.test(Function.NOT, Expr.test(Function.AND, evaluated))));
    Rule.Head head = rule.heads().get(0);
    List<Expr> nulls = head.values().stream().map(value -> Expr.nullOf(value.type())).toList();
    return new Rule(rule.origin(), List.of(), List.of(new Rule.Head(head.relation(), nulls)), body);
  }

  /** A premise's operands and, for a range that may be too long, an expression that then fails. */
  private static Stream<Expr> evaluated(Rule.Premise premise) {
    if (!(premise instanceof Rule.Each each && each.values() instanceof Atom.Range range)
        || range.isTooLong() instanceof Expr.Literal) {
      return premise.operands();
    }
    Expr message =
        Stream.of(
                Expr.of("range("),
                Functions.cast(range.start(), Type.TEXT),
                Expr.of(", "),
                Functions.cast(range.stop(), Type.TEXT),
                Expr.of(") " + Limits.TOO_LONG_A_RANGE))
            .reduce((left, right) -> Functions.call("||", left, right))
            .orElseThrow();
    Expr failure = new Expr.Call(Function.FAIL, List.of(message), Type.BOOL);
    Expr limit =
        new Expr.Call(Function.CASE, List.of(range.isTooLong(), failure, Expr.of(true)), Type.BOOL);
    return Stream.concat(premise.operands(), Stream.of(limit));
  }

  private static boolean needs(Rule.Premise premise, Set<Expr.Field> variables) {
    return premise.operands().flatMap(Expr::fields).anyMatch(variables::contains);
  }
}
