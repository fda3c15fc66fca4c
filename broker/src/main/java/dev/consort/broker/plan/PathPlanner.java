package dev.consort.broker.plan;

import dev.consort.broker.paths.PathState;
import dev.consort.broker.paths.Step;
import dev.consort.broker.syntax.Expr;
import dev.consort.broker.syntax.QueryException;
import java.util.ArrayList;
import java.util.List;

/** Plans steps and predicates: runs of steps become one stream or one join, as cheap as is safe. */
final class PathPlanner {
  private final Planner planner;

  PathPlanner(Planner planner) {
    this.planner = planner;
  }

  Planned root() {
    PathState root = planner.automaton.root();
    return Planned.of(
        new Leaves.Scan(root), new Shape(root, null, true, null, false), Needs.NOTHING);
  }

  Planned down(Expr.Down down, Scope scope) {
    List<Step> steps = new ArrayList<>(List.of(down.step()));
    Expr start = down.input();
    while (start instanceof Expr.Down earlier && earlier.predicates().isEmpty()) {
      steps.add(0, earlier.step());
      start = earlier.input();
    }
    Planned result = steps(planner.plan(start, scope), steps, scope.role());
    for (Expr predicate : down.predicates()) {
      result = select(result, predicate, Select.Counting.AMONG_SIBLINGS, scope);
    }
    return result;
  }

  private Planned steps(Planned input, List<Step> steps, Role role) {
    Shape from = requireMessageNodes(input.shape());
    PathState start = from.path();
    if (start == null || !role.isShared(planner.optimizations)) {
      Operator walk = input.operator();
      for (Step step : steps) {
        walk = new Navigation.Walk(walk, step);
      }
      return Planned.of(walk, Shape.unknown(false), input.ifAny());
    }
    PathState end = start;
    for (Step step : steps) {
      end = planner.acquire(end, step);
    }
    boolean share = planner.uses(Optimization.SHARED_OPERATORS);
    Operator operator =
        start.isRoot() && from.single()
            ? new Leaves.Scan(end)
            : new Join(
                input.operator(),
                end.below(start),
                method(start, from.single(), steps),
                role,
                share);
    return Planned.of(
        operator,
        new Shape(end, from.origin(), false, from.single() ? start : from.allUnder(), false),
        input.ifAny().and(Needs.anyOf(List.of(Requirement.presence(end)))));
  }

  private Join.Method method(PathState start, boolean single, List<Step> steps) {
    boolean fromQuery = planner.uses(Optimization.QUERY_MERGES);
    if (fromQuery && start.hasFixedDepth()) {
      return Join.Method.MERGE;
    }
    if (fromQuery && single && steps.stream().skip(1).noneMatch(Step::anyDepth)) {
      return Join.Method.MERGE_BY_DEPTH;
    }
    return planner.dtd.rulesOutNesting(start) ? Join.Method.MERGE_BY_DTD : Join.Method.TUPLES;
  }

  Planned select(Planned input, Expr predicate, Select.Counting counting, Scope scope) {
    Shape item = input.shape().bound();
    Planned test = planner.plan(predicate, scope.focusedOn(item).as(Role.WHERE));
    Operator operator =
        !predicate.mayDependOnPosition()
            ? new Select(
                planner.semijoin(input.operator(), item, test.ifTrue()),
                test.operator(),
                Select.Counting.NONE)
            : new Select(input.operator(), test.operator(), counting);
    return Planned.of(operator, input.shape().filtered(), input.ifAny().and(test.ifTrue()));
  }

  Planned forEach(Expr.ForEach path, Scope scope) {
    Planned input = planner.plan(path.input(), scope);
    Shape item = requireMessageNodes(input.shape()).bound();
    Planned each = planner.plan(path.each(), scope.focusedOn(item));
    if (!(path.each() instanceof Expr.Element || path.each() instanceof Expr.Attribute)) {
      requireMessageNodes(each.shape());
    }
    return Planned.of(
        new Navigation.ForEach(input.operator(), each.operator()),
        Shape.unknown(each.shape().constructed()),
        input.ifAny().and(each.ifAny()));
  }

  static Shape requireMessageNodes(Shape shape) {
    if (shape.constructed()) {
      throw QueryException.unsupported("a path over constructed nodes");
    }
    return shape;
  }
}
