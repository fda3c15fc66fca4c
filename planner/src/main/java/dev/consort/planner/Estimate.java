package dev.consort.planner;

/**
 * What a stratum's two strategies should cost.
 *
 * @param incrementalMillis infinite when it cannot be maintained
 * @param changedShare the share of its rows expected to change
 */
public record Estimate(double incrementalMillis, double recomputeMillis, double changedShare) {}
