package dev.consort.broker.split;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.paths.Dtd;
import dev.consort.broker.paths.NodeTest;
import dev.consort.broker.paths.PathAutomaton;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.plan.Optimization;
import dev.consort.broker.plan.PlanFrame;
import dev.consort.broker.plan.QueryPlan;
import dev.consort.broker.plan.QueryPlanner;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.syntax.QueryException;
import dev.consort.broker.syntax.QueryExpr;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.QueryRun;
import java.util.EnumSet;
import java.util.List;

/** Evaluates several paths on one element after another, with the broker's engine. One thread. */
final class Extractor {
  private static final PathStep TO_ELEMENT = new PathStep(false, NodeTest.of(NodeKind.ELEMENT));

  /** A path made ready. */
  record Extraction(QueryPlan plan, List<Atomic> constants) {
    List<Item> from(PlanFrame element) {
      element.begin(constants, (condition, holders) -> null);
      return plan.evaluate(element);
    }
  }

  private final PathAutomaton automaton = new PathAutomaton();
  private final PathStreams streams = new PathStreams(automaton);

  /** Prepares an expression whose context is the element. It cannot see outside that. */
  Extraction prepare(QueryExpr expr, List<Atomic> constants) {
    if (leaves(expr, 0)) {
      throw new IllegalArgumentException(
          "only the element itself and what it holds can be read, so a path may not start with"
              + " \"/\" or \"$doc\", nor climb out with \"..\"");
    }
    if (expr.descendants().anyMatch(Extractor::readsClock)) {
      throw new IllegalArgumentException("what is read from a file cannot depend on the clock");
    }
    QueryExpr element = new QueryExpr.Down(new QueryExpr.Root(), TO_ELEMENT, List.of());
    QueryPlanner planner = new QueryPlanner(automaton, EnumSet.allOf(Optimization.class), Dtd.NONE);
    try {
      return new Extraction(planner.plan(new QueryExpr.ForEach(element, expr)), constants);
    } catch (QueryException refused) {
      throw new IllegalArgumentException(refused.refusal(), refused);
    }
  }

  PlanFrame open(Message element) {
    streams.fill(element);
    return new PlanFrame(element, streams, false, QueryRun.USUAL_BUDGET);
  }

  private static boolean readsClock(QueryExpr expr) {
    return expr instanceof QueryExpr.Call call
        && (call.function() == Builtin.CURRENT_DATE_TIME
            || call.function() == Builtin.CURRENT_DATE);
  }

  /** Whether an expression may leave the element, from a context at least this far inside it. */
  private static boolean leaves(QueryExpr expr, int depth) {
    if (expr instanceof QueryExpr.Down
        || expr instanceof QueryExpr.Filter
        || expr instanceof QueryExpr.ForEach) {
      QueryExpr input = expr.children().get(0);
      int inner = depthOf(expr instanceof QueryExpr.Down ? expr : input, depth);
      return leaves(input, depth)
          || expr.children().stream().skip(1).anyMatch(child -> leaves(child, inner));
    }
    return expr instanceof QueryExpr.Root
        || expr.equals(new QueryExpr.Variable(ParsedQuery.MESSAGE_VARIABLE))
        || (expr instanceof QueryExpr.Along && depthOf(expr, depth) < 0)
        || expr.children().stream().anyMatch(child -> leaves(child, depth));
  }

  /** The least depth of an expression's nodes, which is negative if they may lie outside. */
  private static int depthOf(QueryExpr expr, int depth) {
    if (expr instanceof QueryExpr.Down down) {
      return depthOf(down.input(), depth) + 1;
    } else if (expr instanceof QueryExpr.ForEach path) {
      return depthOf(path.each(), depthOf(path.input(), depth));
    } else if (expr instanceof QueryExpr.Filter filter) {
      return depthOf(filter.input(), depth);
    } else if (expr instanceof QueryExpr.Along along) {
      return switch (along.axis()) {
        case SELF, DESCENDANT_OR_SELF -> depth;
        case PARENT -> depth - 1;
        case FOLLOWING_SIBLING, PRECEDING_SIBLING -> depth > 0 ? depth : -1;
        case ANCESTOR, ANCESTOR_OR_SELF -> -1;
      };
    } else if (expr instanceof QueryExpr.Union union) {
      return union.children().stream().mapToInt(each -> depthOf(each, depth)).min().orElseThrow();
    }
    return expr instanceof QueryExpr.Context ? depth : 0;
  }
}
