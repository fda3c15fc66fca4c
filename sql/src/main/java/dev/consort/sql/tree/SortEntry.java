package dev.consort.sql.tree;

/** One entry of an {@code ORDER BY}, with its defaults filled in. */
public record SortEntry(SqlExpression value, boolean descending, boolean nullsFirst) {}
