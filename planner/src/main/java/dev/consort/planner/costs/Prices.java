package dev.consort.planner.costs;

import dev.consort.algebra.plan.Traits;

/** What an engine charges, in milliseconds, for each kind of work on so many rows. */
public record Prices(Traits traits) {
  private static final double MILLION = 1e6;

  public double statements(double count) {
    return count * traits.statementMillis();
  }

  /** An engine that finds rows by index still has to read them when it wants them all. */
  public double scanning(double rows) {
    return traits.scanMillis() * rows / MILLION;
  }

  /** Finding a few rows among so many. */
  public double searching(double rows) {
    return traits.searchMillis() * rows / MILLION;
  }

  /** Joining some rows with a table, of whose rows so many pass their own conditions. */
  double joining(double rows, double table, double passing) {
    double hashed =
        scanning(table)
            + computing(0.25 * Math.min(rows, passing) + 0.04 * Math.max(rows, passing));
    return traits.hasIndexes() ? Math.min(hashed, computing(rows * 2)) : hashed;
  }

  public double grouping(double rows, double groups) {
    return computing(0.08 * rows + 0.6 * Math.min(rows, groups));
  }

  public double storing(double rows) {
    return computing(rows);
  }

  public double computing(double rows) {
    return traits.computeMillis() * rows / MILLION;
  }
}
