package dev.consort.engine.duckdb;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The catalog entries that every transaction begins by reading, as this process last committed
 * them. No other process can write while it has the file, so they need not be read again.
 */
final class CommittedState {
  static final String PREFIX = "state/";

  private volatile @Nullable SortedMap<String, String> entries;

  /** Starts a transaction, and gives the entries that it sees unless they are unknown. */
  @SuppressWarnings("ReferenceEquality") // Each commit leaves a new map.
  @Nullable SortedMap<String, String> begin(Runnable begin) {
    SortedMap<String, String> before = entries;
    begin.run();
    return entries == before ? before : null;
  }

  /** Commits a transaction that leaves these entries, which nobody changes afterwards. */
  void commit(Runnable commit, @Nullable SortedMap<String, String> after) {
    forget();
    commit.run();
    entries = after;
  }

  boolean isKnown() {
    return entries != null;
  }

  void forget() {
    entries = null;
  }
}
