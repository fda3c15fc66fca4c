package dev.consort.broker.index;

import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import dev.consort.broker.values.QueryRun;
import java.util.Arrays;

/**
 * The numbers or moments that a probe has read from its nodes, so that no query reads all again.
 */
final class NodeNumbers {
  private final NodeSlice nodes;
  private final double[] numbers;

  NodeNumbers(NodeSlice nodes, double[] numbers) {
    this.nodes = nodes;
    this.numbers = numbers;
  }

  /** Without NaN, which meets no bound. */
  double[] sorted() {
    double[] sorted = numbers.clone();
    Arrays.sort(sorted);
    int count = sorted.length;
    while (count > 0 && Double.isNaN(sorted[count - 1])) {
      count--;
    }
    return count == sorted.length ? sorted : Arrays.copyOf(sorted, count);
  }

  /** Looks only inside some nodes, and charges a query for that. */
  NodeSlice meeting(Condition bound, NodeSlice holders, QueryRun run) {
    int end = 0;
    for (int i = 0; i < holders.size(); i++) {
      end = Math.max(end, run.message().end(holders.id(i)));
    }
    int from = nodes.between(0, holders.id(0)).size();
    int to = nodes.between(0, end).size();
    run.spend(to - from);
    double limit = (Double) bound.key;
    boolean isLower = bound.relation == Condition.Relation.AT_LEAST;
    NodeBuffer meeting = new NodeBuffer();
    for (int i = from; i < to; i++) {
      if (isLower ? numbers[i] >= limit : numbers[i] <= limit) {
        meeting.add(nodes.id(i));
      }
    }
    return meeting.inOrder();
  }
}
