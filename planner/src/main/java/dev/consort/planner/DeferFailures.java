package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps an expression from failing on rows that the result does not have.
 *
 * <pre>
 * before   10 / x  from a, b  where 100 / y > 1
 * after    10 / x, insisting on 100 / y > 1
 *            from net(x, y  from a, b  where 100 / y > 1 or fails)
 * </pre>
 *
 * Databases test conditions in any order, so a condition that can fail lets its failures through,
 * and the head raises them once every other condition has had its say. A change's terms also meet
 * combinations of rows that neither state holds, so their heads wait until those have cancelled.
 */
public final class DeferFailures {
  /** Each condition split for the sake of a hash join can triple the terms. */
  private static final int MOST_SPLIT_JOINS = 3;

  private DeferFailures() {}

  public static Query net(List<Type> types, List<Term> terms) {
    return in(terms, safe -> Query.net(types, safe));
  }

  /** The query that {@code use} makes of a sum equal to {@code terms}, but safe to run. */
  public static Query in(List<Term> terms, java.util.function.Function<List<Term>, Query> use) {
    List<Term> guarded = inConditions(terms);
    if (guarded.stream().allMatch(Term::isPositive)) {
      return use.apply(guarded);
    }
    List<Term> outer = new ArrayList<>();
    Map<List<Expr>, List<Term>> byShape = new LinkedHashMap<>();
    for (Term term : guarded) {
      if (term.canFail()) {
        List<Expr> operands = new ArrayList<>();
        List<Expr> shape = term.head().stream().map(expr -> shapeOf(expr, operands)).toList();
        Term inner = term.withHead(operands.isEmpty() ? List.of(Expr.of(true)) : operands);
        byShape.computeIfAbsent(shape, unused -> new ArrayList<>()).add(inner);
      } else {
        outer.add(term);
      }
    }
    Map<Table, Query> netted = new LinkedHashMap<>();
    byShape.forEach(
        (shape, inner) -> {
          Table name = new Table("operands", String.valueOf(netted.size()));
          netted.put(name, Query.net(inner.get(0).types(), inner));
          outer.add(Term.of(List.of(Atom.weighted(name)), List.of(), shape));
        });
    Query query = use.apply(outer);
    for (Map.Entry<Table, Query> each : netted.entrySet()) {
      query = new Query.With(each.getKey(), each.getValue(), query);
    }
    return query;
  }

  /** Moves failures from conditions to heads: enough for terms that read only one state. */
  public static List<Term> inConditions(List<Term> terms) {
    return terms.stream().flatMap(term -> guarded(term).stream()).toList();
  }

  /** The term with every failure read as null, for searches that may meet rows of both states. */
  public static Term ignored(Term term) {
    return term.mapExpressions(expr -> isJoin(expr) ? expr.attemptedSides() : expr.attempted());
  }

  private static List<Term> guarded(Term term) {
    List<Expr> risky = term.conditions().stream().filter(Expr::canFail).toList();
    if (risky.isEmpty()) {
      return List.of(term);
    }
    List<Expr> head = new ArrayList<>(term.head());
    for (Expr condition : risky) {
      Expr first = head.get(0);
      head.set(
          0,
          new Expr.Call(
              Function.CASE, List.of(condition, first, Expr.nullOf(first.type())), first.type()));
    }
    List<Expr> safe = term.conditions().stream().filter(condition -> !condition.canFail()).toList();
    List<Term> cases = List.of(term.withConditions(safe).withHead(head));
    int splits = 0;
    for (Expr condition : risky) {
      List<List<Expr>> ways =
          isJoin(condition) && splits++ < MOST_SPLIT_JOINS
              ? joinsOrFails((Expr.Call) condition)
              : List.of(List.of(holdsOrFails(condition)));
      cases = cases.stream().flatMap(each -> ways.stream().map(each::where)).toList();
    }
    return cases;
  }

  private static Expr holdsOrFails(Expr condition) {
    return Expr.test(
        Function.COALESCE, Expr.test(Function.IS_TRUE, condition).attempted(), Expr.of(true));
  }

  /**
   * The same as {@link #holdsOrFails}, in cases of which only the first is expected to have rows.
   */
  private static List<List<Expr>> joinsOrFails(Expr.Call equality) {
    List<List<Expr>> ways = new ArrayList<>();
    ways.add(List.of(equality.attemptedSides()));
    for (Expr side : equality.arguments()) {
      if (side.canFail()) {
        ways.add(
            List.of(Expr.test(Function.IS_NULL, Expr.test(Function.EVALUATES, side).attempted())));
      }
    }
    return ways;
  }

  private static boolean isJoin(Expr condition) {
    if (!(condition instanceof Expr.Call call) || call.function() != Function.EQUAL) {
      return false;
    }
    Set<Integer> left = atomsOf(call.arguments().get(0));
    Set<Integer> right = atomsOf(call.arguments().get(1));
    return !left.isEmpty() && !right.isEmpty() && Collections.disjoint(left, right);
  }

  private static Set<Integer> atomsOf(Expr expr) {
    return expr.fields().map(Expr.Field::atom).collect(Collectors.toSet());
  }

  /** What is left of an expression once its largest safe parts have moved to {@code operands}. */
  private static Expr shapeOf(Expr expr, List<Expr> operands) {
    if (expr instanceof Expr.Call call && call.canFail()) {
      List<Expr> arguments =
          call.arguments().stream()
              .map(
                  argument ->
                      argument instanceof Expr.Literal ? argument : shapeOf(argument, operands))
              .toList();
      return new Expr.Call(call.function(), arguments, call.type());
    }
    operands.add(expr);
    return new Expr.Field(0, operands.size() - 1, expr.type());
  }
}
