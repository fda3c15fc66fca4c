package dev.consort.project;

import java.util.List;

/**
 * What a project has published, or would.
 *
 * @param isNew false if there was nothing to publish, and {@code number} is the last publication's
 * @param program its statements, if they differ from the last publication's
 * @param sources every shared source, and all that is shared as rows
 */
public record Publication(
    String peer, long number, boolean isNew, List<String> program, List<RelationReport> sources) {}
