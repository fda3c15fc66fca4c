package dev.consort.planner.groups;

import dev.consort.algebra.Node;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.planner.Situation;
import java.util.List;

/**
 * What it costs to read touched groups again, in the unit of {@code Effort.changeWork}. A changed
 * row brings its whole group with it, so this soars while changes are few and levels off once they
 * reach every group.
 */
record Rereading(Node.Grouped node, Situation situation) {
  /** Real changes cluster, and where they do not, reading every group costs only one build. */
  private static final double CLUSTERED = 0.8;

  /** Partitions are not counted, so they are taken to be this large. */
  private static final double ROWS_PER_PARTITION = 100;

  double ofSummary(Summary summary) {
    if (summary.callsKept(Upkeep.RECOMPUTED).isEmpty()) {
      return 0;
    }
    Grouping grouping = summary.grouping();
    double builds = 0;
    for (List<Integer> set : grouping.sets()) {
      double groups = Math.pow(storedRows(), set.size() / Math.max(1.0, grouping.keys().size()));
      builds += set.isEmpty() ? 1 : CLUSTERED * shareTouched(changedRows(), groups);
    }
    return perChangedShare(builds);
  }

  double ofPartitions(List<Integer> partition) {
    double partitions = storedRows() / ROWS_PER_PARTITION;
    return perChangedShare(partition.isEmpty() ? 1.2 : shareTouched(changedRows(), partitions));
  }

  private static double shareTouched(double rows, double groups) {
    return 1 - Math.exp(-rows / groups);
  }

  private double perChangedShare(double builds) {
    return changedShare() == 0 ? 0 : builds / changedShare();
  }

  private double changedRows() {
    return changedShare() * node.reads().stream().mapToLong(situation::rows).max().orElse(0);
  }

  private double changedShare() {
    return node.reads().stream()
        .mapToDouble(
            input -> situation.delta(input).size() / Math.max(1.0, (double) situation.rows(input)))
        .sum();
  }

  private double storedRows() {
    return Math.max(1.0, (double) situation.rows(node.name()));
  }
}
