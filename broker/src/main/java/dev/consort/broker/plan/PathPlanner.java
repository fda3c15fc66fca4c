package dev.consort.broker.plan;

import dev.consort.broker.paths.PathState;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.syntax.QueryException;
import dev.consort.broker.syntax.QueryExpr;
import java.util.ArrayList;
import java.util.List;

/** Plans steps and predicates: runs of steps become one stream or one join, as cheap as is safe. */
final class PathPlanner {
  private final QueryPlanner planner;

  PathPlanner(QueryPlanner planner) {
    this.planner = planner;
  }

  Planned root() {
    PathState root = planner.automaton.root();
    return Planned.of(
        new Leaves.Scan(root), new ItemShape(root, null, true, null, false), Needs.NOTHING);
  }

  Planned down(QueryExpr.Down down, PlanScope scope) {
    List<PathStep> steps = new ArrayList<>(List.of(down.step()));
    QueryExpr start = down.input();
    while (start instanceof QueryExpr.Down earlier && earlier.predicates().isEmpty()) {
      steps.add(0, earlier.step());
      start = earlier.input();
    }
    Planned result = steps(planner.plan(start, scope), steps, scope.role());
    for (QueryExpr predicate : down.predicates()) {
      result = select(result, predicate, Predicated.Counting.AMONG_SIBLINGS, scope);
    }
    return result;
  }

  private Planned steps(Planned input, List<PathStep> steps, Role role) {
    ItemShape from = requireMessageNodes(input.shape());
    PathState start = from.path();
    if (start == null || !role.isShared(planner.optimizations)) {
      Operator walk = input.operator();
      for (PathStep step : steps) {
        walk = new Navigation.Walk(walk, step);
      }
      return Planned.of(walk, ItemShape.unknown(false), input.ifAny());
    }
    PathState end = start;
    for (PathStep step : steps) {
      end = planner.acquire(end, step);
    }
    boolean share = planner.uses(Optimization.SHARED_OPERATORS);
    Operator operator =
        start.isRoot() && from.single()
            ? new Leaves.Scan(end)
            : new StreamJoin(
                input.operator(),
                end.below(start),
                method(start, from.single(), steps),
                role,
                share);
    return Planned.of(
        operator,
        new ItemShape(end, from.origin(), false, from.single() ? start : from.allUnder(), false),
        input.ifAny().and(Needs.anyOf(List.of(Requirement.presence(end)))));
  }

  private StreamJoin.Method method(PathState start, boolean single, List<PathStep> steps) {
    boolean fromQuery = planner.uses(Optimization.QUERY_MERGES);
    if (fromQuery && start.hasFixedDepth()) {
      return StreamJoin.Method.MERGE;
    }
    if (fromQuery && single && steps.stream().skip(1).noneMatch(PathStep::anyDepth)) {
      return StreamJoin.Method.MERGE_BY_DEPTH;
    }
    return planner.dtd.rulesOutNesting(start)
        ? StreamJoin.Method.MERGE_BY_DTD
        : StreamJoin.Method.TUPLES;
  }

  Planned select(
      Planned input, QueryExpr predicate, Predicated.Counting counting, PlanScope scope) {
    ItemShape item = input.shape().bound();
    Planned test = planner.plan(predicate, scope.focusedOn(item).as(Role.WHERE));
    Operator operator =
        !predicate.mayDependOnPosition()
            ? new Predicated(
                planner.semijoin(input.operator(), item, test.ifTrue()),
                test.operator(),
                Predicated.Counting.NONE)
            : new Predicated(input.operator(), test.operator(), counting);
    return Planned.of(operator, input.shape().filtered(), input.ifAny().and(test.ifTrue()));
  }

  Planned forEach(QueryExpr.ForEach path, PlanScope scope) {
    Planned input = planner.plan(path.input(), scope);
    ItemShape item = (path.isPath() ? requireMessageNodes(input.shape()) : input.shape()).bound();
    Planned each = planner.plan(path.each(), scope.focusedOn(item));
    if (path.isPath()
        && !(path.each() instanceof QueryExpr.Element
            || path.each() instanceof QueryExpr.Attribute)) {
      requireMessageNodes(each.shape());
    }
    return Planned.of(
        new Navigation.ForEach(input.operator(), each.operator(), path.isPath()),
        ItemShape.unknown(each.shape().constructed()),
        input.ifAny().and(each.ifAny()));
  }

  static ItemShape requireMessageNodes(ItemShape shape) {
    if (shape.constructed()) {
      throw QueryException.unsupported("a path over constructed nodes");
    }
    return shape;
  }
}
