package dev.consort.join;

import java.util.function.Predicate;

/** Rows in memory, in order of arrival, and found by key from the newest back. */
final class RowTable {
  /** What a row takes in the index, which is between a quarter and a half full. */
  private static final int INDEX_BYTES = 24;

  private static final int MIN_SLOTS = 16;

  private final PackedRows rows = new PackedRows(0);
  private final JoinRow found = rows.cursor();

  /** By open addressing: a key's hash, and one more than the offset of its newest row. */
  private long[] slots = new long[MIN_SLOTS];

  /** Until two keys have met here with one hash, rows can be indexed again without reading keys. */
  private boolean hashesCollide;

  private int keys;
  private int count;

  static int footprint(JoinRow row) {
    return row.size() + INDEX_BYTES;
  }

  int count() {
    return count;
  }

  long footprint() {
    return rows.size() + (long) count * INDEX_BYTES;
  }

  JoinRow cursor() {
    return rows.cursor();
  }

  /** The view that {@link #newest} is meant for. */
  JoinRow view() {
    return found;
  }

  /** The offset of the newest row with the same key, or {@link JoinRow#NONE}. */
  int newest(JoinRow row) {
    return (int) slots[slotOf(row)] - 1;
  }

  /** The same, given the row that {@link #likelyMatch} found. */
  int newest(JoinRow row, int likely) {
    if (likely == JoinRow.NONE) {
      return JoinRow.NONE;
    }
    found.moveTo(likely);
    return found.hasKeyOf(row) ? likely : newest(row);
  }

  /** The slot at which a search for this hash would start. */
  long firstSlot(int hash) {
    return slots[hash & (slots.length - 1)];
  }

  /** Like {@link #newest}, but it goes by the hash alone and reads no row. */
  int likelyMatch(int hash) {
    return (int) slots[slotOfHash(hash)] - 1;
  }

  void add(JoinRow row) {
    index(slotOf(row), row.hash(), rows.add(row));
  }

  /** Offers every row, oldest first, and closes the gaps of those that were taken. */
  void removeIf(Predicate<JoinRow> taken) {
    JoinRow row = rows.cursor();
    int kept = 0;
    int keptCount = 0;
    for (int at = 0, size; at < rows.size(); at += size) {
      row.moveTo(at);
      size = row.size();
      if (!taken.test(row)) {
        if (kept < at) {
          System.arraycopy(rows.bytes(), at, rows.bytes(), kept, size);
        }
        kept += size;
        keptCount++;
      }
    }
    if (keptCount < count) {
      keepFirst(kept, keptCount);
    }
  }

  void clear() {
    keepFirst(0, 0);
  }

  private void keepFirst(int size, int rowCount) {
    rows.truncate(size);
    rows.trim();
    slots = new long[Math.max(MIN_SLOTS, 4 * Integer.highestOneBit(Math.min(keys, rowCount)))];
    keys = 0;
    count = 0;
    for (JoinRow row = rows.cursor(); row.next(); ) {
      index(hashesCollide ? slotOf(row) : slotOfHash(row.hash()), row.hash(), row.offset());
    }
  }

  private void index(int slot, int hash, int offset) {
    int older = (int) slots[slot] - 1;
    found.moveTo(offset);
    found.setOlder(older);
    slots[slot] = ((long) hash << 32) | (offset + 1L);
    count++;
    if (older == JoinRow.NONE && ++keys > slots.length / 2) {
      grow();
    }
  }

  private int slotOf(JoinRow row) {
    int hash = row.hash();
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
      if ((int) (entry >>> 32) == hash) {
        found.moveTo((int) entry - 1);
        if (found.hasKeyOf(row)) {
          break;
        }
        hashesCollide = true;
      }
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int slotOfHash(int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    while (slots[slot] != 0 && (int) (slots[slot] >>> 32) != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    int mask = slots.length - 1;
    // Half the slots are empty, at random, so they are squeezed out without a branch.
    int taken = 0;
    for (long entry : old) {
      old[taken] = entry;
      taken += (int) ((entry | -entry) >>> 63);
    }
    for (int i = 0; i < taken; i++) {
      int slot = (int) (old[i] >>> 32) & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = old[i];
    }
  }
}
