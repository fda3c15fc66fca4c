package dev.consort.algebra.plan;

import java.util.Set;

/**
 * What the planner needs to know of an engine.
 *
 * @param statementMillis what a statement costs however few rows it reads
 * @param scanMillis the cost of passing over a million stored rows
 * @param computeMillis the cost of joining, grouping or storing a million rows
 */
public record Traits(
    Set<Ability> abilities, double statementMillis, double scanMillis, double computeMillis) {

  /** What not every engine can do. */
  public enum Ability {
    /** It runs {@link Query.Closure}. */
    CLOSURES,
    /** It finds a few rows among many without passing over the others. */
    INDEXES,
    /** It runs {@link Step.Recount}. */
    RECOUNTS,
    /** It runs {@link GroupedQuery.Ordered}. */
    ORDERED_GROUPS
  }

  public boolean can(Ability ability) {
    return abilities.contains(ability);
  }

  public boolean hasIndexes() {
    return can(Ability.INDEXES);
  }

  /** The cost of finding a few rows among a million. */
  public double searchMillis() {
    return hasIndexes() ? 0 : scanMillis;
  }
}
