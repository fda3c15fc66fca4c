package dev.consort.engine.tables;

import java.util.Set;

/**
 * The positions of a source's columns that no rule or view reads, and that must therefore stop
 * nothing. One that the table has lost is null.
 *
 * @param misfitting those that have held a value that does not fit, which is null too
 */
public record UnreadColumns(Set<Integer> positions, Set<Integer> misfitting) {
  public static final UnreadColumns NONE = new UnreadColumns(Set.of(), Set.of());

  /** An unread column must be counted as misfitting, and the read begun again. */
  public static final class MisfitFound extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int position;

    MisfitFound(int position) {
      this.position = position;
    }

    public int position() {
      return position;
    }
  }
}
