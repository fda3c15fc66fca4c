package dev.consort.broker.plan;

import dev.consort.broker.paths.Dtd;
import dev.consort.broker.paths.PathAutomaton;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.syntax.QueryException;
import dev.consort.broker.syntax.QueryExpr;
import dev.consort.broker.values.NumberOperator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns one query into a plan, adding its paths to the automaton. */
public final class QueryPlanner {
  /** Variables can make a path, or a list of conditions, far longer than the query's text. */
  private static final int LONGEST_PATH = 1000;

  private static final int MOST_WEIGHED_REQUIREMENTS = 8_000_000;

  final PathAutomaton automaton;
  final Set<Optimization> optimizations;
  final Dtd dtd;

  private final PathPlanner paths = new PathPlanner(this);
  private final List<PathState> held = new ArrayList<>();
  private final Map<Requirement, Integer> numbers = new LinkedHashMap<>();
  private final CallPlanner calls;
  private int slots;
  private long weighedRequirements;

  public QueryPlanner(PathAutomaton automaton, Set<Optimization> optimizations, Dtd dtd) {
    this.automaton = automaton;
    this.optimizations = optimizations;
    this.dtd = dtd;
    this.calls = new CallPlanner(uses(Optimization.CONSTANT_INDEX));
  }

  /** Plans a query. If it is refused, the automaton is left as it was. */
  public QueryPlan plan(QueryExpr body) {
    Planned root = paths.root();
    PlanScope scope =
        new PlanScope(Map.of(ParsedQuery.MESSAGE_VARIABLE, root), root.shape(), Role.FOR);
    Planned planned;
    try {
      planned = plan(body, scope);
    } catch (QueryException refused) {
      held.forEach(automaton::release);
      throw refused;
    }
    List<List<Integer>> guards = planned.ifTrue().guards().stream().map(this::number).toList();
    return new QueryPlan(
        planned.operator(), List.copyOf(numbers.keySet()), guards, List.copyOf(held));
  }

  private Planned envelope(QueryExpr.Element element, PlanScope scope) {
    Planned inside = plan(element.content().get(0), scope);
    List<Operator> attributes = operators(planAll(element.attributes(), scope));
    Constructors.Element shell =
        new Constructors.Element(element.name(), element.declarations(), attributes);
    return inside.computedBy(new Constructors.Envelope(shell, inside.operator()));
  }

  Planned plan(QueryExpr expr, PlanScope scope) {
    Planned planned = planByKind(expr, scope);
    weigh(planned.ifAny());
    weigh(planned.ifTrue());
    return planned;
  }

  /** Counts the work that these needs will cause whatever combines them. */
  private Needs weigh(Needs needs) {
    weighedRequirements += needs.requirements();
    if (weighedRequirements > MOST_WEIGHED_REQUIREMENTS) {
      throw QueryException.unsupported("so many conditions in one query");
    }
    return needs;
  }

  private Planned planByKind(QueryExpr expr, PlanScope scope) {
    if (expr instanceof QueryExpr.Down down) {
      return paths.down(down, scope);
    } else if (expr instanceof QueryExpr.Filter filter) {
      Planned input = plan(filter.input(), scope);
      return paths.select(input, filter.predicate(), Predicated.Counting.THROUGHOUT, scope);
    } else if (expr instanceof QueryExpr.ForEach each) {
      return paths.forEach(each, scope);
    } else if (expr instanceof QueryExpr.Flwr flwr) {
      return new LoopPlanner(this, scope).plan(flwr);
    } else if (expr instanceof QueryExpr.Envelope envelope) {
      return envelope(envelope.element(), scope);
    } else if (expr instanceof QueryExpr.Written written) {
      return plan(written.text(), scope);
    } else if (expr instanceof QueryExpr.Variable variable) {
      return scope.variable(variable.name());
    } else if (expr instanceof QueryExpr.Constant constant) {
      return Planned.value(new Leaves.Constant(constant.index()), Needs.NOTHING);
    } else if (expr instanceof QueryExpr.Literal literal) {
      return Planned.value(new Leaves.Literal(literal.value()), Needs.NOTHING);
    } else if (expr instanceof QueryExpr.Context) {
      return Planned.of(Leaves.Focus.ITEM, scope.focus(), Needs.NOTHING);
    } else if (expr instanceof QueryExpr.Root || expr instanceof QueryExpr.Along) {
      PathPlanner.requireMessageNodes(scope.focus());
      return expr instanceof QueryExpr.Along along
          ? Planned.of(
              new Navigation.Along(along.axis(), along.test(), along.most()),
              ItemShape.unknown(false),
              Needs.NOTHING)
          : paths.root();
    }
    return combine(expr, planAll(expr.children(), scope));
  }

  /** Plans an expression all of whose children share its scope. */
  private Planned combine(QueryExpr expr, List<Planned> inputs) {
    List<Operator> operators = operators(inputs);
    ItemShape mixed =
        ItemShape.unknown(inputs.stream().anyMatch(input -> input.shape().constructed()));
    if (expr instanceof QueryExpr.Compare compare) {
      return calls.compare(compare, inputs.get(0), inputs.get(1));
    } else if (expr instanceof QueryExpr.Call call) {
      return calls.call(call, inputs);
    } else if (expr instanceof QueryExpr.Matches matches) {
      return calls.matches(matches, inputs);
    } else if (expr instanceof QueryExpr.Cast cast) {
      return calls.cast(cast, inputs.get(0));
    } else if (expr instanceof QueryExpr.NewMap) {
      return Planned.value(new Constructors.NewMap(operators), Needs.NOTHING);
    } else if (expr instanceof QueryExpr.NewArray array) {
      return Planned.value(
          new Constructors.NewArray(operators, array.isSquare()),
          array.isSquare() ? Needs.NOTHING : inputs.get(0).ifAny());
    } else if (expr instanceof QueryExpr.Logic logic) {
      List<Needs> needs = inputs.stream().map(Planned::ifTrue).toList();
      return Planned.value(
          new Tests.Logic(logic.and(), operators),
          logic.and()
              ? needs.stream().reduce(Needs.NOTHING, (all, next) -> weigh(all.and(next)))
              : Needs.either(needs));
    } else if (expr instanceof QueryExpr.Calculate calculate) {
      NumberOperator operator = calculate.operator();
      return Planned.value(
          new Computations.Binary(
              operator.toString(), operator::apply, operators.get(0), operators.get(1)),
          Needs.NOTHING);
    } else if (expr instanceof QueryExpr.If) {
      Needs condition = inputs.get(0).ifTrue();
      return new Planned(
          new Computations.If(operators.get(0), operators.get(1), operators.get(2)),
          mixed,
          Needs.either(List.of(condition.and(inputs.get(1).ifAny()), inputs.get(2).ifAny())),
          Needs.either(List.of(condition.and(inputs.get(1).ifTrue()), inputs.get(2).ifTrue())),
          null);
    } else if (expr instanceof QueryExpr.Element element) {
      Operator built = new Constructors.Element(element.name(), element.declarations(), operators);
      return Planned.of(built, ItemShape.unknown(true), Needs.NOTHING);
    } else if (expr instanceof QueryExpr.Attribute attribute) {
      Operator built = new Constructors.Attribute(attribute.name(), operators);
      return Planned.of(built, ItemShape.unknown(true), Needs.NOTHING);
    }
    Needs any = Needs.either(inputs.stream().map(Planned::ifAny).toList());
    return expr instanceof QueryExpr.Union
        ? Planned.of(new Navigation.Union(operators), PathPlanner.requireMessageNodes(mixed), any)
        : Planned.of(new Computations.Sequence(operators), mixed, any);
  }

  /** Cuts the input of a binding down to the nodes that can meet what comes after it. */
  Operator semijoin(Operator input, ItemShape item, Needs afterwards) {
    if (item.path() == null || item.origin() == null) {
      return input;
    }
    Operator result = input;
    for (List<Requirement> guard : afterwards.listedInside(item.origin())) {
      result = new Semijoin(result, number(guard));
    }
    return result;
  }

  PathState acquire(PathState from, PathStep step) {
    if (from.length() == LONGEST_PATH) {
      throw QueryException.unsupported("a path of more than " + LONGEST_PATH + " steps");
    }
    PathState state = automaton.acquire(from, step);
    held.add(state);
    return state;
  }

  boolean uses(Optimization optimization) {
    return optimizations.contains(optimization);
  }

  int newSlots(int count) {
    slots += count;
    return slots - count;
  }

  private List<Integer> number(List<Requirement> guard) {
    guard.forEach(requirement -> numbers.putIfAbsent(requirement, numbers.size()));
    return guard.stream().map(numbers::get).toList();
  }

  private List<Planned> planAll(List<? extends QueryExpr> exprs, PlanScope scope) {
    return exprs.stream().map(expr -> plan(expr, scope)).toList();
  }

  static List<Operator> operators(List<Planned> planned) {
    return planned.stream().map(Planned::operator).toList();
  }
}
