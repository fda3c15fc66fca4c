package dev.consort.project.catalog;

import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Pace;
import java.util.List;
import java.util.Map;

/**
 * A version, apart from its program and its rows.
 *
 * @param programDigest of the text of the program's files
 * @param changed the nodes whose change tables hold this version's changes
 * @param created the nodes that this version gave new tables
 * @param retired the relations, as they were, that it removed or gave other columns
 * @param renamed for those of them whose tables went to another relation, that relation's node
 */
public record State(
    long version,
    String programDigest,
    Map<String, Statistics> statistics,
    List<String> changed,
    List<String> created,
    List<Relation> retired,
    Map<String, String> renamed,
    Map<String, Pace> paces,
    Map<String, Stamp> stamps) {
  static final State INITIAL =
      new State(0, "", Map.of(), List.of(), List.of(), List.of(), Map.of(), Map.of(), Map.of());
}
