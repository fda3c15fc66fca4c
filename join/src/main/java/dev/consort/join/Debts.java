package dev.consort.join;

/** A summary of what some rows owe. The counts are exact; the rest may overstate. */
final class Debts {
  long rows;
  long footprint;
  long from = Long.MAX_VALUE;
  long to;

  /** Proportional to the number of results that paying would give. */
  double expectedResults;

  void add(JoinRow debtor, double results) {
    rows++;
    footprint += RowTable.footprint(debtor);
    from = Math.min(from, debtor.owedFrom());
    to = Math.max(to, debtor.owedTo());
    expectedResults += results;
  }

  void subtract(Debts paid) {
    expectedResults = Math.max(0, expectedResults - paid.expectedResults);
    rows -= paid.rows;
    footprint -= paid.footprint;
    if (rows == 0) {
      clear();
    }
  }

  void clear() {
    rows = 0;
    footprint = 0;
    from = Long.MAX_VALUE;
    to = 0;
    expectedResults = 0;
  }
}
