package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.rules.checking.Rule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * A split whose text fails gives no pieces, and so no binding that could report the failure. A
 * guard reports it: the rule without the split and all that needs its pieces, under a condition
 * that evaluates the text and is never true.
 */
final class SplitGuards {
  private SplitGuards() {}

  /** Guards have guards, since a second split may fail for the same row. */
  static List<Rule> of(Rule rule) {
    List<Rule> rules = new ArrayList<>(List.of(rule));
    Set<Expr.Field> fallible = new HashSet<>();
    for (Rule.Premise premise : rule.body()) {
      if (!needs(premise, fallible) && premise.operands().noneMatch(Expr::canFail)) {
        continue;
      }
      if (premise instanceof Rule.Assignment assignment) {
        fallible.add(assignment.variable());
      } else if (premise instanceof Rule.Split split) {
        rules.addAll(
            rules.stream()
                .filter(each -> each.body().contains(split))
                .map(each -> guard(each, split))
                .toList());
      }
    }
    return rules.subList(1, rules.size());
  }

  private static Rule guard(Rule rule, Rule.Split split) {
    Set<Expr.Field> lost = new HashSet<>(Set.of(split.variable()));
    for (Rule.Premise premise : rule.body()) {
      if (premise instanceof Rule.Assignment assignment && needs(premise, lost)) {
        lost.add(assignment.variable());
      } else if (premise instanceof Rule.Split later && needs(premise, lost)) {
        lost.add(later.variable());
      }
    }
    List<Rule.Premise> body = new ArrayList<>();
    for (Rule.Premise premise : rule.body()) {
      if (premise instanceof Rule.Match match && !match.negated()) {
        var arguments = new TreeMap<>(match.arguments());
        arguments.values().removeIf(argument -> argument.fields().anyMatch(lost::contains));
        body.add(new Rule.Match(match.relation(), arguments, false));
      } else if (!premise.equals(split) && !needs(premise, lost)) {
        body.add(premise);
      }
    }
    Expr[] evaluated =
        split.operands().map(each -> Expr.test(Function.EVALUATES, each)).toArray(Expr[]::new);
    body.add(new Rule.Test(Expr.test(Function.NOT, Expr.test(Function.AND, evaluated))));
    Rule.Head head = rule.heads().get(0);
    List<Expr> nulls = head.values().stream().map(value -> Expr.nullOf(value.type())).toList();
    return new Rule(rule.origin(), List.of(), List.of(new Rule.Head(head.relation(), nulls)), body);
  }

  private static boolean needs(Rule.Premise premise, Set<Expr.Field> variables) {
    return premise.operands().flatMap(Expr::fields).anyMatch(variables::contains);
  }
}
