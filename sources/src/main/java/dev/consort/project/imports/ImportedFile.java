package dev.consort.project.imports;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One relation that an import has found, ready to be written as a file of its own.
 *
 * @param identity what a later import knows it by. Only a checksum of this is written.
 * @param origin what it comes from, without secrets
 * @param likelyName the name that it gets unless the project has that already
 * @param pathFormat its file's path from the project, with {@code %s} for the name
 * @param text its definition under a name
 * @param notes what the user should check, in plain sentences
 */
public record ImportedFile(
    String identity,
    String origin,
    String likelyName,
    String pathFormat,
    UnaryOperator<String> text,
    int columns,
    long rows,
    List<String> notes) {}
