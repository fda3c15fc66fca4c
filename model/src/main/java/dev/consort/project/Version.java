package dev.consort.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the log.
 *
 * @param time when it was committed, in ISO form and UTC
 * @param relations those whose rows changed
 * @param timing null in a version that was written before timings were logged
 * @param author who made it, or the empty text if it was written before authors were logged
 * @param revision the decisions and publications that it took in, and the definitions that it
 *     edited
 */
public record Version(
    long number,
    String time,
    String command,
    List<RelationReport> relations,
    @Nullable Timing timing,
    String author,
    Revision revision) {
  /** The command of a version that erased the past. */
  public static final String PURGE = "purge";

  public Version(long number, String time, String command, List<RelationReport> relations) {
    this(number, time, command, relations, null);
  }

  public Version(
      long number,
      String time,
      String command,
      List<RelationReport> relations,
      @Nullable Timing timing) {
    this(number, time, command, relations, timing, "", Revision.NONE);
  }

  /**
   * What it took to bring the derived results that a version reached up to date. Reading sources
   * and committing are no part of it.
   *
   * @param computeMillis measured
   * @param recomputeMillis for rebuilding the same results: the planner's estimate where they were
   *     maintained or adapted, and the measured time where they were rebuilt
   */
  public record Timing(long computeMillis, long recomputeMillis) {
    /** An estimate, and negative where maintaining took longer than rebuilding should have. */
    public long savedMillis() {
      return recomputeMillis - computeMillis;
    }
  }
}
