package dev.consort.project;

import dev.consort.algebra.program.Relation;
import dev.consort.planner.Estimate;
import dev.consort.planner.edits.EditExplanation;
import java.util.List;
import java.util.Optional;

/**
 * What a sync would do.
 *
 * @param entries every source, relation and view, those to be removed first
 * @param digest names the edits and the changes of files that it found, for a sync that is to do
 *     these and no others
 * @param edits how the text differs from what was last synced; none before the first sync
 */
public record Plan(long version, List<Entry> entries, String digest, List<DefinitionEdit> edits) {
  /** The edit of the statements about a relation or, for the empty name, of those about none. */
  public Optional<DefinitionEdit> textOf(String name) {
    return edits.stream().filter(edit -> edit.name().equals(Relation.nodeOf(name))).findFirst();
  }

  /** What has happened to a relation's own definition, in its text or in its meaning. */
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
