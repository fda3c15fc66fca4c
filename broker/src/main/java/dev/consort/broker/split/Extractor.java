package dev.consort.broker.split;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.paths.Dtd;
import dev.consort.broker.paths.NodeTest;
import dev.consort.broker.paths.PathAutomaton;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.paths.Step;
import dev.consort.broker.plan.Frame;
import dev.consort.broker.plan.Optimization;
import dev.consort.broker.plan.Plan;
import dev.consort.broker.plan.Planner;
import dev.consort.broker.syntax.Expr;
import dev.consort.broker.syntax.Query;
import dev.consort.broker.syntax.QueryException;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Evaluation;
import dev.consort.broker.values.Item;
import java.util.EnumSet;
import java.util.List;

/** Evaluates several paths on one element after another, with the broker's engine. One thread. */
final class Extractor {
  private static final Step TO_ELEMENT = new Step(false, NodeTest.of(NodeKind.ELEMENT));

  /** A path made ready. */
  record Extraction(Plan plan, List<Atomic> constants) {
    List<Item> from(Frame element) {
      element.begin(constants, condition -> null);
      return plan.evaluate(element);
    }
  }

  private final PathAutomaton automaton = new PathAutomaton();
  private final PathStreams streams = new PathStreams(automaton);

  /** Prepares an expression whose context is the element. It cannot see outside that. */
  Extraction prepare(Expr expr, List<Atomic> constants) {
    if (leaves(expr, 0)) {
      throw new IllegalArgumentException(
          "only the element itself and what it holds can be read, so a path may not start with"
              + " \"/\" or \"$doc\", nor climb out with \"..\"");
    }
    Expr element = new Expr.Down(new Expr.Root(), TO_ELEMENT, List.of());
    Planner planner = new Planner(automaton, EnumSet.allOf(Optimization.class), Dtd.NONE);
    try {
      return new Extraction(planner.plan(new Expr.ForEach(element, expr)), constants);
    } catch (QueryException refused) {
      throw new IllegalArgumentException(refused.refusal(), refused);
    }
  }

  Frame open(Message element) {
    streams.fill(element);
    return new Frame(element, streams, false, Evaluation.USUAL_BUDGET);
  }

  /** Whether an expression may leave the element, from a context at least this far inside it. */
  private static boolean leaves(Expr expr, int depth) {
    if (expr instanceof Expr.Down || expr instanceof Expr.Filter || expr instanceof Expr.ForEach) {
      Expr input = expr.children().get(0);
      int inner = depthOf(expr instanceof Expr.Down ? expr : input, depth);
      return leaves(input, depth)
          || expr.children().stream().skip(1).anyMatch(child -> leaves(child, inner));
    }
    return expr instanceof Expr.Root
        || expr.equals(new Expr.Variable(Query.MESSAGE_VARIABLE))
        || (expr instanceof Expr.Parent && depth == 0)
        || expr.children().stream().anyMatch(child -> leaves(child, depth));
  }

  /** The least depth of an expression's nodes. */
  private static int depthOf(Expr expr, int depth) {
    if (expr instanceof Expr.Down down) {
      return depthOf(down.input(), depth) + 1;
    } else if (expr instanceof Expr.ForEach path) {
      return depthOf(path.each(), depthOf(path.input(), depth));
    } else if (expr instanceof Expr.Filter filter) {
      return depthOf(filter.input(), depth);
    } else if (expr instanceof Expr.Parent) {
      return Math.max(0, depth - 1);
    }
    return expr instanceof Expr.Context ? depth : 0;
  }
}
