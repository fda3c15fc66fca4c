package dev.consort.project;

import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that agree on a key and differ elsewhere.
 *
 * @param key the key's columns by name, with their values
 * @param isOpen whether the best rows tie or are undecided, so that none stays until one is
 *     accepted
 */
public record Conflict(
    Relation relation, Map<String, @Nullable Object> key, boolean isOpen, List<Side> sides) {
  /** How a row fared under this key. */
  public enum Standing {
    ACCEPTED,
    WON,
    TIED,
    /** On a cycle, whether it wins depends on conflicts that nothing settles first. */
    UNDECIDED,
    LOST,
    YIELDED
  }

  /**
   * One of the rows.
   *
   * @param peers all that some derivation of it rests on
   * @param claimedBy those whose own rows it comes from, without those who only passed it on
   * @param decision what accepted it, if this project did
   */
  public record Side(
      List<@Nullable Object> row,
      Standing standing,
      List<String> peers,
      List<String> claimedBy,
      @Nullable RecordedDecision decision) {}
}
