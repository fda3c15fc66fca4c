package dev.consort.algebra.program;

/**
 * The text of a {@code .dl} or {@code .sql} file.
 *
 * @param path relative to the project, with forward slashes
 */
public record ProgramFile(String path, String text) {}
