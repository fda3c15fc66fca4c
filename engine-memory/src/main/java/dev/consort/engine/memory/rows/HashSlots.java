package dev.consort.engine.memory.rows;

import java.util.Arrays;

/**
 * An open hash table of numbers, such as those of rows. A slot holds a 32-bit hash above a number
 * plus one, so most probes of other keys are settled without reading the keys.
 *
 * <p>A hash's place is its top bits. The slots are thus nearly in order of hash, and doubling the
 * table is one sequential pass.
 */
final class HashSlots {
  static final int NONE = -1;

  private static final int FEWEST_BITS = 4;

  private LongPages slots = new LongPages(1, false);
  private int bits;
  private int used;

  static long slotOf(int hash, int number) {
    return (long) hash << Integer.SIZE | (number + 1L);
  }

  static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  /** {@link #NONE} for an empty slot. */
  static int numberIn(long slot) {
    return (int) slot - 1;
  }

  int bits() {
    return bits;
  }

  /** For threads that have filled empty slots by {@link #replace}. */
  synchronized void countAdded(int keys) {
    used += keys;
  }

  int used() {
    return used;
  }

  int home(int hash) {
    return hash >>> (Integer.SIZE - bits);
  }

  int after(int place) {
    return (place + 1) & ((1 << bits) - 1);
  }

  long get(int place) {
    return slots.page(place)[place & LongPages.MASK];
  }

  /** Whether it and its keys outgrow the processor's own cache. */
  boolean isLarge() {
    return used > 1 << 14;
  }

  /**
   * Reads the first slot of each probe's hash, in a loop so plain that many are fetched at once.
   */
  void fetch(int count, Probes probes) {
    long[] hashes = probes.hashes;
    long[] first = probes.slots;
    for (int at = 0; at < count; at++) {
      first[at] = get(home((int) hashes[at]));
    }
  }

  /** For each probe, the first number with its hash: nearly always that of its key, if any is. */
  void guess(int count, int[] numbers, Probes probes) {
    fetch(count, probes);
    for (int at = 0; at < count; at++) {
      int hash = (int) probes.hashes[at];
      long slot = probes.slots[at];
      for (int place = home(hash); slot != 0 && hashIn(slot) != hash; slot = get(place)) {
        place = after(place);
      }
      numbers[at] = numberIn(slot);
    }
  }

  /** Fills an empty slot, for which {@link #withRoomFor} has made room. */
  void add(int place, int hash, int number) {
    used++;
    replace(place, hash, number);
  }

  void replace(int place, int hash, int number) {
    slots.page(place)[place & LongPages.MASK] = slotOf(hash, number);
  }

  /** Empties a slot, and closes the gap so that no later probe stops short. */
  void remove(int place) {
    int mask = (1 << bits) - 1;
    int gap = place;
    for (int next = after(gap); get(next) != 0; next = after(next)) {
      long slot = get(next);
      if (((next - home(hashIn(slot))) & mask) >= ((next - gap) & mask)) {
        slots.page(gap)[gap & LongPages.MASK] = slot;
        gap = next;
      }
    }
    slots.page(gap)[gap & LongPages.MASK] = 0;
    used--;
  }

  void clear() {
    for (int first = 0; first < 1 << bits; first += LongPages.RECORDS) {
      Arrays.fill(slots.page(first), 0);
    }
    used = 0;
  }

  /** This table if it has room for so many more keys, and else a larger copy. */
  HashSlots withRoomFor(int more) {
    long needed = (long) used + more;
    if (bits > 0 && 8 * needed <= 5L << bits) {
      return this;
    }
    HashSlots larger = new HashSlots();
    larger.bits = Math.max(FEWEST_BITS, Long.SIZE - Long.numberOfLeadingZeros(8 * needed / 5));
    larger.slots.reserve(1 << larger.bits);
    larger.used = used;
    for (int first = 0; used > 0 && first < 1 << bits; first += LongPages.RECORDS) {
      larger.addAll(slots.page(first));
    }
    return larger;
  }

  private void addAll(long[] page) {
    for (long slot : page) {
      if (slot != 0) {
        int place = home(hashIn(slot));
        while (get(place) != 0) {
          place = after(place);
        }
        slots.page(place)[place & LongPages.MASK] = slot;
      }
    }
  }

  void unload() {
    slots.unload(1 << bits);
  }

  void save(Saving out) {
    out.contents().number(bits).number(used);
    slots.save(out, 1 << bits);
  }

  static HashSlots empty() {
    return new HashSlots().withRoomFor(0);
  }

  static HashSlots open(Opening in) {
    HashSlots opened = new HashSlots();
    opened.bits = in.contents().count();
    opened.used = in.contents().count();
    opened.slots.open(in);
    return opened;
  }
}
