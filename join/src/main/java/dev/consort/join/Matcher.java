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

  /** Pairs a row that has just arrived with all its partners. */
  void matchAll(Side side, JoinRow row, RowTable others) {
    JoinRow other = others.view();
    for (int at = others.newest(row); at != JoinRow.NONE; at = other.older()) {
      other.moveTo(at);
      pair(side, row, other);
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
      if (debtor.owedFrom() <= position) {
        pair(side, row, debtor);
      }
    }
  }

  private void pair(Side side, JoinRow row, JoinRow other) {
    JoinRow left = side.choose(row, other);
    JoinRow right = side.choose(other, row);
    if (Key.withinBound(left, right)) {
      if (count < limit) {
        results.accept(left, right);
        count++;
      }
      if (count == limit) {
        throw new LimitReached();
      }
    }
  }
}
