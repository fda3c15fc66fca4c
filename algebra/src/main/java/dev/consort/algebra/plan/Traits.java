package dev.consort.algebra.plan;

/**
 * What the planner needs to know of an engine.
 *
 * @param closures whether it runs {@link Query.Closure}
 * @param statementMillis what a statement costs however few rows it reads
 * @param scanMillis the cost of passing over a million stored rows to find a few, or 0 where
 *     indexes find them
 * @param computeMillis the cost of joining, grouping or storing a million rows
 */
public record Traits(
    boolean closures, double statementMillis, double scanMillis, double computeMillis) {}
