package dev.consort.broker.plan;

import dev.consort.broker.syntax.Clause;
import dev.consort.broker.syntax.QueryExpr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans one FLWR expression. */
final class LoopPlanner {
  private final QueryPlanner planner;
  private final List<Loop.Stage> stages = new ArrayList<>();

  /** For each stage: what it needs of a message, and the node it binds, if it is a loop. */
  private final List<Needs> needs = new ArrayList<>();

  private final Map<Integer, ItemShape> bound = new HashMap<>();
  private final PlanScope outside;
  private PlanScope scope;

  LoopPlanner(QueryPlanner planner, PlanScope scope) {
    this.planner = planner;
    this.outside = scope;
    this.scope = scope;
  }

  Planned plan(QueryExpr.Flwr flwr) {
    for (Clause clause : flwr.clauses()) {
      if (clause instanceof Clause.Group group) {
        group(group, flwr);
      } else {
        add(clause);
      }
    }
    PlanScope inResult = scope.as(Role.RETURN);
    List<OrderBy.Key> order = new ArrayList<>();
    for (QueryExpr.OrderKey key : flwr.order()) {
      Operator value = planner.plan(key.value(), inResult).operator();
      order.add(new OrderBy.Key(value, key.descending(), key.emptyGreatest()));
    }
    Planned result = planner.plan(flwr.result(), inResult);
    Needs clauses = Needs.NOTHING;
    for (int i = stages.size() - 1; i >= 0; i--) {
      ItemShape item = bound.get(i);
      if (item != null && stages.get(i) instanceof Loop.For loop) {
        Operator input = planner.semijoin(loop.input(), item, clauses.and(result.ifAny()));
        stages.set(i, new Loop.For(loop.variable(), loop.slot(), false, input));
      }
      clauses = needs.get(i).and(clauses);
    }
    boolean iterates = stages.stream().anyMatch(Loop.For.class::isInstance);
    return new Planned(
        new Loop(nestedInGroups(), List.copyOf(order), shared(flwr.result(), result.operator())),
        ItemShape.unknown(result.shape().constructed()),
        clauses.and(result.ifAny()),
        clauses.and(iterates ? result.ifAny() : result.ifTrue()),
        null);
  }

  private void add(Clause clause) {
    Planned value =
        planner.plan(clause.value(), clause instanceof Clause.Where ? scope.as(Role.WHERE) : scope);
    if (clause instanceof Clause.For loop) {
      int slot = planner.newSlots(2);
      ItemShape item = value.shape().bound();
      Operator variable = new Leaves.Variable(loop.variable(), slot);
      scope = scope.with(loop.variable(), Planned.of(variable, item, Needs.NOTHING));
      if (loop.position() == null) {
        bound.put(stages.size(), item);
      } else {
        Operator position = new Leaves.Variable(loop.position(), slot + 1);
        scope = scope.with(loop.position(), Planned.value(position, Needs.NOTHING));
      }
      stages.add(new Loop.For(loop.variable(), slot, loop.position() != null, value.operator()));
      needs.add(value.ifAny());
    } else if (clause instanceof Clause.Let let) {
      int slot = planner.newSlots(1);
      scope =
          scope.with(let.variable(), value.computedBy(new Leaves.Variable(let.variable(), slot)));
      stages.add(new Loop.Let(let.variable(), slot, value.operator()));
      needs.add(Needs.NOTHING);
    } else {
      stages.add(new Loop.Where(value.operator()));
      needs.add(value.ifTrue());
    }
  }

  /** Each variable of this loop that is used anywhere in it becomes a key or a sequence. */
  @SuppressWarnings("ReferenceEquality") // A variable that is not this loop's is the same object.
  private void group(Clause.Group group, QueryExpr.Flwr flwr) {
    Set<String> used = variablesIn(flwr).collect(Collectors.toSet());
    List<GroupBy.Carried> keys = new ArrayList<>();
    List<GroupBy.Carried> others = new ArrayList<>();
    for (String name : new TreeSet<>(scope.variables().keySet())) {
      Planned variable = scope.variable(name);
      if (variable != outside.variables().get(name) && used.contains(name)) {
        int slot = planner.newSlots(1);
        (group.keys().contains(name) ? keys : others)
            .add(new GroupBy.Carried(variable.operator(), slot));
        ItemShape shape = ItemShape.unknown(variable.shape().constructed());
        scope = scope.with(name, Planned.of(new Leaves.Variable(name, slot), shape, Needs.NOTHING));
      }
    }
    stages.add(new GroupBy(List.of(), keys, others));
    needs.add(Needs.NOTHING);
  }

  private static Stream<String> variablesIn(QueryExpr expr) {
    return expr.descendants()
        .filter(QueryExpr.Variable.class::isInstance)
        .map(variable -> ((QueryExpr.Variable) variable).name());
  }

  private List<Loop.Stage> nestedInGroups() {
    List<Loop.Stage> nested = new ArrayList<>();
    for (Loop.Stage stage : stages) {
      if (stage instanceof GroupBy group) {
        nested = new ArrayList<>(List.of(new GroupBy(nested, group.keys(), group.others())));
      } else {
        nested.add(stage);
      }
    }
    return List.copyOf(nested);
  }

  /** Shares a constructed result between subscriptions, if one node is all that it depends on. */
  private Operator shared(QueryExpr result, Operator operator) {
    if (!(result instanceof QueryExpr.Element)
        || !planner.uses(Optimization.SHARED_OPERATORS)
        || result.usesFocus()) {
      return operator;
    }
    // A name bound inside the result may hide an outer one, and counting both is safe.
    List<Planned> outer =
        variablesIn(result)
            .distinct()
            .map(scope.variables()::get)
            .filter(Objects::nonNull)
            .toList();
    if (outer.size() != 1
        || !outer.get(0).shape().single()
        || outer.get(0).shape().path() == null) {
      return operator;
    }
    List<Integer> constants =
        result
            .descendants()
            .filter(QueryExpr.Constant.class::isInstance)
            .map(constant -> ((QueryExpr.Constant) constant).index())
            .toList();
    return new Constructors.SharedResult(operator, outer.get(0).operator(), constants);
  }
}
