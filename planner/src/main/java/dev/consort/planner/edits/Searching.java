package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.planner.rewriting.Budget;
import dev.consort.planner.rewriting.Rewriting;
import java.util.function.Consumer;

/**
 * How rewritings are searched for.
 *
 * @param visitor is shown each one that is priced, while the tables that it reads are as it expects
 */
public record Searching(Budget budget, Consumer<Visit> visitor) {
  public static final Searching DEFAULT = new Searching(Budget.DEFAULT, visit -> {});

  /** A sum that equals a node's input, or else the change of that input. */
  public record Visit(Node node, boolean isChange, Rewriting rewriting) {}
}
