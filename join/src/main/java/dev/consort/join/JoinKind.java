package dev.consort.join;

/** Which rows a join gives: the pairs that match, the rows that are in no pair, or both. */
public enum JoinKind {
  /** The pairs. */
  INNER,
  /** The pairs, and the unmatched left rows. */
  LEFT,
  /** The pairs, and the unmatched right rows. */
  RIGHT,
  /** The pairs, and the unmatched rows of both sides. */
  FULL,
  /** Only the unmatched left rows. */
  ANTI;

  /** Whether it gives this side's unmatched rows. */
  public boolean keeps(Side side) {
    return this == FULL || side.choose(this == LEFT || this == ANTI, this == RIGHT);
  }
}
