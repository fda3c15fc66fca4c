package dev.consort.engine.memory.rows;

/**
 * Room for one thread to look up a vector of keys. Several are looked up at once, so that their
 * cache misses overlap.
 */
public final class Probes {
  /** The most rows in a vector. */
  public static final int VECTOR = 512;

  final long[] hashes = new long[VECTOR];
  final long[] slots = new long[VECTOR];
  public final int[] places = new int[VECTOR];
  public final int[] rows = new int[VECTOR];
}
