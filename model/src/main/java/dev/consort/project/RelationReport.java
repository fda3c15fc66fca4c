package dev.consort.project;

import dev.consort.algebra.plan.Method;

/** What a write did to one source, relation or view, and how many rows that left it. */
public record RelationReport(
    String name, Method strategy, long rows, long inserted, long deleted) {}
