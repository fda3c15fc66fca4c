package dev.consort.formats.output;

/**
 * A labelled null, written as {@code {"unknown":"…"}} in JSON and {@code unknown("…")} elsewhere.
 */
public record UnknownCell(String label) {}
