package dev.consort.join;

/** Finds a row's partners in a table and hands the pairs over, up to the limit. */
final class Matcher {
  /** Unwinds the join from wherever its last wanted result was found. */
  static final class LimitReached extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Results results;
  private final long limit;
  private long count;

  Matcher(Results results, long limit) {
    this.results = results;
    this.limit = limit;
  }

  long count() {
    return count;
  }

  /** Pairs a row that has just arrived with all its partners, from the newest with its key. */
  void matchAll(Side side, JoinRow row, RowTable others, int newest) {
    JoinRow other = others.view();
    for (int at = newest; at != JoinRow.NONE; at = other.older()) {
      other.moveTo(at);
      if (!pair(side, row, other)) {
        return;
      }
    }
  }

  /** Pairs a row from a position of its spill file with the partners that owe it a comparison. */
  void matchDebtors(Side side, JoinRow row, long position, RowTable debtors) {
    JoinRow debtor = debtors.view();
    for (int at = debtors.newest(row); at != JoinRow.NONE; at = debtor.older()) {
      debtor.moveTo(at);
      if (debtor.owedTo() <= position) {
        return; // Older rows saw a file that was no longer than this one did.
      }
      if (debtor.owedFrom() <= position && !pair(side, row, debtor)) {
        return;
      }
    }
  }

  /** Whether a table holds any partner of a row. Nothing is changed or given. */
  static boolean hasPartner(JoinRow row, RowTable others) {
    JoinRow other = others.view();
    for (int at = others.newest(row); at != JoinRow.NONE; at = other.older()) {
      other.moveTo(at);
      if (Key.withinBound(row, other)) {
        return true;
      }
    }
    return false;
  }

  /** Ends the doubts of a row's partners in a table, and gives no pair. */
  static void witness(JoinRow row, RowTable others) {
    JoinRow other = others.view();
    for (int at = others.newest(row); at != JoinRow.NONE; at = other.older()) {
      other.moveTo(at);
      if (!meet(row, other)) {
        return;
      }
    }
  }

  /** Gives the rows of a table that are still doubtful. */
  void giveDoubtful(Side side, RowTable rows) {
    for (JoinRow row = rows.cursor(); row.next(); ) {
      if (row.is(JoinRow.DOUBTFUL)) {
        giveUnmatched(side, row);
      }
    }
  }

  void giveUnmatched(Side side, JoinRow row) {
    row.endDoubt();
    requireRoom();
    results.unmatched(side, row);
    count++;
    requireRoom();
  }

  /** Says whether to go on to the older rows with this key. */
  private boolean pair(Side side, JoinRow row, JoinRow other) {
    if (row.is(JoinRow.UNPAIRED)) {
      return meet(row, other);
    }
    if (Key.withinBound(row, other)) {
      row.endDoubt();
      other.endDoubt();
      requireRoom();
      results.accept(side.choose(row, other), side.choose(other, row));
      count++;
      requireRoom();
    }
    return true;
  }

  /**
   * Says whether the older rows with this key may still matter. Without a bound, whatever ended one
   * row's doubt is a partner of theirs too, so that a key with many rows costs no more than one.
   */
  private static boolean meet(JoinRow row, JoinRow other) {
    boolean wasDoubtful = other.is(JoinRow.DOUBTFUL);
    if (!Key.withinBound(row, other)) {
      return true;
    }
    boolean isWitness = row.is(JoinRow.WITNESS);
    row.endDoubt();
    other.endDoubt();
    return isWitness && (wasDoubtful || row.hasBound());
  }

  private void requireRoom() {
    if (count == limit) {
      throw new LimitReached();
    }
  }
}
