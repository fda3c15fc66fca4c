package dev.consort.planner.costs;

/** What evaluating something should give and take. */
public record Work(double rows, double millis) {}
