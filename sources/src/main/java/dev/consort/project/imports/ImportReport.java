package dev.consort.project.imports;

import dev.consort.algebra.errors.Problem;
import java.util.List;

/**
 * What an import took, and what it left out.
 *
 * @param failures what it was asked for and could not take
 * @param skipped what it passed over on purpose, in plain sentences
 */
public record ImportReport(List<Taken> taken, List<String> skipped, List<Problem> failures) {
  /** What became of a relation's file. */
  public enum Outcome {
    CREATED,
    UPDATED,
    UNCHANGED,
    /** The user has edited it, so it was left alone. */
    EDITED;

    public boolean isWritten() {
      return this == CREATED || this == UPDATED;
    }
  }

  public record Taken(String name, String path, Outcome outcome, ImportedFile relation) {}
}
