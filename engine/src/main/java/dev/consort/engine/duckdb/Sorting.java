package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Decides when a set is worth sorting. It is built in no order, so each small change reads all of
 * it, where a sorted table would let DuckDB skip to one row group. A process that makes many small
 * changes sorts it once those passes have cost as much as the sort will.
 */
final class Sorting {
  private static final long FEWEST_ROWS = 250_000;

  /** One write waits for the sort. */
  private static final long MOST_ROWS = 20_000_000;

  private static final long SORT_NANOS_A_ROW = 400;
  private static final long MOST_KEYS = 100;

  /** What a search takes even in a sorted table. */
  private static final long UNAVOIDABLE_NANOS = 3_000_000;

  /** In case sorting did not help, the next one must have been so many times as wanted. */
  private static final int BACK_OFF = 8;

  private static final class Account {
    long wasted;
    long due = FEWEST_ROWS * SORT_NANOS_A_ROW;
    long patience = 1;
  }

  private final Map<Table, Account> accounts = new HashMap<>();

  /** Notes how long it took to find some keys in a table, and says whether to sort it now. */
  synchronized boolean isDue(Table table, long keys, long nanos, LongSupplier size) {
    if (keys > MOST_KEYS) {
      return false;
    }
    Account account = accounts.computeIfAbsent(table, unused -> new Account());
    // A pass costs far less than a sort, so a longer wait had another cause.
    account.wasted += Math.max(0, Math.min(nanos - UNAVOIDABLE_NANOS, account.due / 10));
    if (account.wasted < account.due) {
      return false;
    }
    long rows = size.getAsLong();
    account.due = Math.max(rows, FEWEST_ROWS) * SORT_NANOS_A_ROW * account.patience;
    if (account.wasted < account.due) {
      return false;
    }
    account.wasted = 0;
    if (rows < FEWEST_ROWS || rows > MOST_ROWS) {
      return false;
    }
    account.patience *= BACK_OFF;
    account.due *= BACK_OFF;
    return true;
  }
}
