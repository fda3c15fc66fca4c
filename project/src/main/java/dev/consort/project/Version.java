package dev.consort.project;

import java.util.List;

/**
 * An entry of the log.
 *
 * @param time when it was committed, in ISO form and UTC
 * @param relations those whose rows changed
 */
public record Version(long number, String time, String command, List<RelationReport> relations) {}
