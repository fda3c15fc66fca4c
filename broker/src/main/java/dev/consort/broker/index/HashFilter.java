package dev.consort.broker.index;

/**
 * Three bits of one word for each hash that has been added. It fits the processor's cache where the
 * index behind it does not, and most values in a message match no constant. Bits are never cleared:
 * the owner starts a new filter when this one is full.
 */
final class HashFilter {
  private static final int BITS_PER_HASH = 8;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final long[] words;
  private int room;

  /** Has room for this many hashes, and half as many again. */
  HashFilter(int expected) {
    int capacity = Integer.highestOneBit(Math.max(4, expected) * 3);
    words = new long[capacity * BITS_PER_HASH / Long.SIZE];
    room = capacity;
  }

  void add(int hash) {
    long mixed = hash * GOLDEN_RATIO;
    words[word(mixed)] |= bits(mixed);
    room--;
  }

  boolean mayHold(int hash) {
    long mixed = hash * GOLDEN_RATIO;
    return (~words[word(mixed)] & bits(mixed)) == 0;
  }

  private int word(long mixed) {
    return (int) (mixed >>> 24) & (words.length - 1);
  }

  /** A shift takes the low six bits of its distance. */
  private static long bits(long mixed) {
    return (1L << (int) (mixed >>> 58))
        | (1L << (int) (mixed >>> 52))
        | (1L << (int) (mixed >>> 46));
  }

  boolean isFull() {
    return room <= 0;
  }
}
