package dev.consort.join;

/** How far a join has come. */
public record Progress(long leftRows, long rightRows, long results, long spilledBytes) {}
