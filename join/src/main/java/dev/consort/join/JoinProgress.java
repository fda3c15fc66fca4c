package dev.consort.join;

/** How far a join has come. */
public record JoinProgress(long leftRows, long rightRows, long results, long spilledBytes) {}
