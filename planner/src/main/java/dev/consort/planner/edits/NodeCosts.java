package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.planner.costs.JoinCosts;
import dev.consort.planner.costs.Prices;
import dev.consort.planner.equivalence.Sum;
import dev.consort.planner.rewriting.Library;
import dev.consort.planner.rewriting.SumEstimate;
import java.util.List;
import java.util.stream.IntStream;

/** Prices whole plans for one node: evaluating a sum, and all that follows until it is stored. */
final class NodeCosts {
  private final Node node;
  private final Prices prices;
  private final Library library;
  private final boolean keepsShape;
  private final double storedRows;
  private final SumEstimate definition;
  private final double rows;

  NodeCosts(Node node, Sum input, Workbench bench) {
    this.node = node;
    this.prices = bench.prices();
    this.library = bench.library();
    this.keepsShape = bench.situation().keepsShape(node);
    this.storedRows = (double) bench.situation().rows(node.name());
    this.definition = library.flow(input);
    boolean merges = node instanceof Node.Distinct || node instanceof Node.Aggregate;
    // Few edits make many more groups, and sampling every column of a set would be dear.
    this.rows =
        !merges
            ? definition.gained()
            : keepsShape && storedRows > 0 ? Math.min(definition.gained(), storedRows) : groups();
  }

  /** The rows that the node should come to hold. */
  double rows() {
    return rows;
  }

  double recomputing() {
    return building(definition);
  }

  /** From a sum that equals the node's input. */
  double building(SumEstimate flow) {
    return evaluating(flow) + installing();
  }

  /** Storing fresh rows, and comparing them with the old. */
  double installing() {
    double comparing =
        prices.scanning(rows + storedRows)
            + prices.grouping(rows + storedRows, Math.max(rows, storedRows));
    return prices.statements(4) + prices.storing(rows) + (keepsShape ? comparing : 0);
  }

  double evaluating(SumEstimate flow) {
    if (node instanceof Node.Distinct) {
      return flow.millis() + prices.grouping(flow.rows(), rows);
    }
    double input = definition.gained();
    double netting = flow.isPlain() ? 0 : prices.grouping(flow.rows(), input);
    double grouping = 0;
    if (node instanceof Node.Aggregate aggregate) {
      grouping =
          prices.grouping(input * (1 + holistic(aggregate) * 4), rows)
              * aggregate.grouping().sets().size();
    } else if (node instanceof Node.Grouped) {
      grouping = prices.computing(input * (node instanceof Node.Window ? 2 : 0.2));
    }
    return flow.millis() + netting + grouping;
  }

  /** From a sum that equals the change of the node's input. */
  double changing(SumEstimate flow) {
    double changed = Math.max(flow.gained(), flow.lost());
    double evaluating = prices.statements(6) + flow.millis();
    if (node instanceof Node.Grouped) {
      double groups = Math.max(1, node instanceof Node.Aggregate ? rows : groups());
      double touched = Math.min(1, changed / groups);
      return evaluating
          + prices.grouping(flow.rows(), rereads(flow) ? changed : groups)
          + touched * (2 * installing() + (rereads(flow) ? evaluating(definition) : 0));
    }
    int passes = node instanceof Node.Distinct ? 2 : flow.lost() > 0 ? 1 : 0;
    // Derivations merge into rows, though fewer of them where only some are taken.
    double moved = rows > 0 ? changed * Math.min(1, 2 * rows / definition.gained()) : changed;
    return evaluating
        + prices.grouping(flow.rows(), moved)
        + prices.storing(moved * (2 + passes))
        + passes * prices.searching(storedRows * 3);
  }

  double changedShare(SumEstimate change) {
    return Math.min(1, Math.max(change.gained(), change.lost()) / Math.max(1, definition.gained()));
  }

  private boolean rereads(SumEstimate change) {
    return !(node instanceof Node.Aggregate aggregate)
        || holistic(aggregate) > 0
        || (change.lost() > 0 && !Summary.of(aggregate).callsKept(Upkeep.EXTREME).isEmpty());
  }

  private static int holistic(Node.Aggregate aggregate) {
    return Summary.of(aggregate).callsKept(Upkeep.RECOMPUTED).size();
  }

  private double groups() {
    List<Integer> keys;
    if (node instanceof Node.Aggregate aggregate) {
      keys = aggregate.grouping().keys();
    } else if (node instanceof Node.Window window) {
      keys = window.partition();
    } else if (node instanceof Node.Top top) {
      keys = top.partition();
    } else {
      keys = IntStream.range(0, node.types().size()).boxed().toList();
    }
    return Math.min(
        definition.gained(),
        node.input().stream().mapToDouble(term -> JoinCosts.distinct(term, keys, library)).sum());
  }
}
