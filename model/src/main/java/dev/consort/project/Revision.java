package dev.consort.project;

import java.util.List;

/**
 * How two versions differ, apart from their rows.
 *
 * @param definitions without decisions. In the log they have names alone, and no statements
 * @param decisions those that were withdrawn, and then those that were made
 */
public record Revision(
    List<DefinitionEdit> definitions, List<Decided> decisions, List<Taken> publications) {
  public static final Revision NONE = new Revision(List.of(), List.of(), List.of());

  /**
   * A decision that came or went.
   *
   * @param relation in lower case
   * @param text its statement, with its author, time and reason
   */
  public record Decided(String relation, boolean isAdded, String text) {
    @Override
    public String toString() {
      return (isAdded ? "" : "withdrew ") + text;
    }
  }

  /** A peer of whom another publication is in use. 0 stands for none. */
  public record Taken(String peer, long before, long after) {
    @Override
    public String toString() {
      return peer
          + " "
          + (after == 0 ? "none" : after)
          + (before == 0 ? "" : " (was " + before + ")");
    }
  }

  public boolean isEmpty() {
    return definitions.isEmpty() && decisions.isEmpty() && publications.isEmpty();
  }
}
