package dev.consort.planner.edits;

import dev.consort.algebra.plan.Step;
import java.util.List;
import java.util.function.Supplier;

/**
 * One way to bring an edited stratum up to date from stored results.
 *
 * @param changedShare the share of its rows expected to change
 * @param rules how it works, written as rules
 */
public record Adaptation(
    double millis, double changedShare, List<String> rules, Supplier<List<Step>> steps) {}
