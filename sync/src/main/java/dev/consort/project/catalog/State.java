package dev.consort.project.catalog;

import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Pace;
import java.util.List;
import java.util.Map;

/**
 * A version, apart from its program and its rows. It never changes, and shares with the version
 * before it all that it did not touch.
 *
 * @param mark a random number other than 0 that tells it from any other version of its number, as
 *     in a database that was built anew or restored. It is 0 in a version of format 1
 * @param programDigest of the text of the program's files
 * @param openConflicts the project's own keys whose best rows tie. Format 1 did not count them
 */
public record State(
    long version,
    long mark,
    long previousMark,
    String programDigest,
    long openConflicts,
    Footprint footprint,
    NodeStates nodes,
    Stalls stalls) {
  static final State INITIAL =
      new State(0, 0, 0, "", 0, Footprint.NONE, NodeStates.of(Map.of()), Stalls.NONE);

  /**
   * Where a version's diff is.
   *
   * @param changed the nodes whose change tables hold its changes
   * @param created the nodes that it gave new tables
   * @param retired the relations, as they were, that it removed or gave other columns
   * @param renamed for those of them whose tables went to another relation, that relation's node
   */
  public record Footprint(
      List<String> changed,
      List<String> created,
      List<Relation> retired,
      Map<String, String> renamed) {
    static final Footprint NONE = new Footprint(List.of(), List.of(), List.of(), Map.of());
  }

  /** Whether it is stored as format 1 had it. The next version migrates it, and the log. */
  public boolean isFormatOne() {
    return version > 0 && mark == 0;
  }

  public Map<String, Statistics> statistics() {
    return nodes.view(NodeState::statistics);
  }

  public Map<String, Pace> paces() {
    return nodes.view(NodeState::pace);
  }

  public Map<String, Stamp> stamps() {
    return nodes.view(NodeState::stamp);
  }

  /** The same version, as one that changed no row. */
  public State withoutDiff() {
    return new State(
        version, mark, previousMark, programDigest, openConflicts, Footprint.NONE, nodes, stalls);
  }

  public State withStalls(Stalls other) {
    return new State(
        version, mark, previousMark, programDigest, openConflicts, footprint, nodes, other);
  }

  /** The same rows, as those of another version. */
  public State numbered(long otherVersion, long otherMark, long otherPreviousMark) {
    return new State(
        otherVersion,
        otherMark,
        otherPreviousMark,
        programDigest,
        openConflicts,
        footprint,
        nodes,
        new Stalls(Map.of(), stalls.nodes()));
  }

  public List<String> changed() {
    return footprint.changed();
  }
}
