package dev.consort.project.pool;

/** The change that took a relation from one stamp to the next. */
record Difference(String relation, long before, long after, long rows) implements Note {}
