package dev.consort.formats.output;

/** Valid JSON on one line, such as a number that was read from JSON, to be written as it is. */
public record JsonLiteral(String json) {}
