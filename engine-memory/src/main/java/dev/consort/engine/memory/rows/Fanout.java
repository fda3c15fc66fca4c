package dev.consort.engine.memory.rows;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * How many rows share the key of a row taken at random. Unlike the average over keys, it does not
 * hide the few huge groups that a join is most likely to meet.
 *
 * @param among the rows that the store had when this was estimated
 */
public record Fanout(double rowsPerKey, int among) {
  /** Counts the pairs with equal keys in a sample, which is sized to show a fraction of a row. */
  public static Fanout sample(
      RowStore rows, int size, int live, long stamp, IndexKey key, ValueDictionary dictionary) {
    int wanted = (int) (4 * Math.sqrt(size)) + 32;
    SplittableRandom random = new SplittableRandom(size);
    BitSet chosen = new BitSet(size);
    for (int each = 0; each < Math.min(size, wanted); each++) {
      chosen.set(size <= wanted ? each : random.nextInt(size));
    }
    IntFunction<long[]> keys = key.reader(rows, dictionary);
    long[] hashes = new long[wanted];
    int count = 0;
    for (int row = chosen.nextSetBit(0); row >= 0; row = chosen.nextSetBit(row + 1)) {
      if (RowStore.isAlive(rows.diedAt(row), stamp)) {
        for (long code : keys.apply(row)) {
          hashes[count] = Hashing.mix(hashes[count], code);
        }
        count++;
      }
    }
    Arrays.sort(hashes, 0, count);
    double pairs = 0;
    for (int each = 1, run = 0; each < count; each++) {
      run = hashes[each] == hashes[each - 1] ? run + 1 : 0;
      pairs += run;
    }
    return new Fanout(1 + (count < 2 ? 0 : 2 * pairs * (live - 1) / count / (count - 1)), live);
  }

  public boolean holdsFor(int live) {
    return live / 4 <= among && among / 4 <= live;
  }
}
