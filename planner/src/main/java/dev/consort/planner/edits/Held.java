package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;

/**
 * A derived table, and the definition that its rows follow.
 *
 * @param node the definition, in which nodes that are gone or reshaped are read as they were
 * @param isCurrent whether it follows what its inputs hold now, or what they held before the write
 */
record Held(Node node, Table table, boolean isCurrent, Stratum stratum) {
  boolean isRecursive() {
    return !(stratum instanceof Stratum.Single);
  }

  /** Whether its tallies count derivations or rank rows, as a recursion needs to start from it. */
  boolean canStartRecursion() {
    return node instanceof Node.Distinct && !(stratum instanceof Stratum.Alternation);
  }
}
