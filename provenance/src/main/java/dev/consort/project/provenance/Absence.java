package dev.consort.project.provenance;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.project.RecordedDecision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why no row matches a fact or a pattern.
 *
 * @param obstacles the statements that keep it out
 * @param misses how near each rule, or each branch of a view, comes to it, once for each attempt
 *     that is as near as any
 */
public record Absence(
    String pattern, Relation relation, List<Obstacle> obstacles, List<Miss> misses) {
  /** What kind of statement keeps a row out. */
  public enum Cause {
    REJECTED,
    DISTRUSTED,
    CONFLICT,
    /** It gives way to a row that says all that it says, and more. */
    MERGED
  }

  /**
   * A statement that keeps a row out, and a sentence that says how.
   *
   * @param decision the rejection, or the acceptance of a rival
   */
  public record Obstacle(
      Cause cause, String message, Place place, @Nullable RecordedDecision decision) {
    Obstacle(Cause cause, String message, Place place) {
      this(cause, message, place, null);
    }
  }

  /**
   * The most of one rule's body that can be met at once.
   *
   * @param rule the rule's label, or the empty text
   * @param lacks empty if the rule gives the row, and an obstacle keeps it out
   * @param omitted how many more of the rule's attempts were found to be as near, and are left out
   */
  public record Miss(String rule, Place place, List<Fact> found, List<Lack> lacks, int omitted) {}

  /** The part of a rule or view that is not met. */
  public enum Need {
    ROW,
    CONDITION,
    ABSENCE,
    HEAD,
    RESULT
  }

  /**
   * One unmet part, with the values that the rest gives it.
   *
   * @param obstacles what keeps out a row that is needed
   * @param present the first of the rows that match a pattern which no row may match
   */
  public record Lack(Need need, String text, List<Obstacle> obstacles, List<Fact> present) {}
}
