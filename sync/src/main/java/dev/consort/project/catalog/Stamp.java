package dev.consort.project.catalog;

/**
 * Names the rows that a node holds, by the {@linkplain State#mark mark} of the last version that
 * changed them.
 *
 * @param before the name before that change, or {@code now} if the node has had none
 */
public record Stamp(long before, long now) {}
