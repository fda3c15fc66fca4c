package dev.consort.project;

import dev.consort.planner.Estimate;
import dev.consort.planner.edits.EditExplanation;
import java.util.List;

/**
 * What a sync would do.
 *
 * @param entries every source, relation and view, those to be removed first
 * @param digest names the edits and the changes of files that it found, for a sync that is to do
 *     these and no others
 */
public record Plan(long version, List<Entry> entries, String digest) {
  /** What has happened to a relation's own definition. */
  public enum Edit {
    NONE,
    ADDED,
    EDITED,
    REMOVED
  }

  /**
   * One relation's part.
   *
   * @param estimate what the strategies should cost, with the hidden results that it needs
   * @param isExact whether the outcome's numbers were counted rather than estimated
   * @param explanation what was made of an edit, if a rewriting was searched for
   */
  public record Entry(
      RelationReport outcome,
      Edit edit,
      String reason,
      Estimate estimate,
      boolean isExact,
      EditExplanation explanation) {}
}
