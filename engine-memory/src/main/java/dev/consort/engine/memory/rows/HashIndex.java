package dev.consort.engine.memory.rows;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Finds a store's rows by some of their cells. Each key has one slot, which names its newest row,
 * and each row links to the next older one with its key.
 *
 * <p>Appending to a store leaves its indexes behind. One {@linkplain #catchUp catches up} when it
 * is next used, a vector at a time. A dead row stays in its chain until no reader can see it.
 */
public final class HashIndex {
  public static final int NONE = HashSlots.NONE;

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private final RowStore rows;
  private final RowStore keys;
  private final int[] columns;
  private final LongPages links = new LongPages(1, true);
  private long seed = ThreadLocalRandom.current().nextLong();
  private HashSlots slots = HashSlots.empty();
  private int indexed;

  /**
   * @param keys {@code rows} itself, or a store of what has been computed from each of them
   * @param first the rows before it are left out
   */
  public HashIndex(RowStore rows, RowStore keys, int[] columns, int first) {
    this.rows = rows;
    this.keys = keys;
    this.columns = columns;
    this.indexed = first;
  }

  static long mix(long hash, long cell) {
    long mixed = (hash ^ cell) * ODD;
    return mixed ^ (mixed >>> 31);
  }

  static int finish(long hash) {
    return (int) ((hash * ODD) >>> Integer.SIZE);
  }

  public RowStore rows() {
    return rows;
  }

  int[] columns() {
    return columns;
  }

  /** The rows before this one are in it. */
  public int indexed() {
    return indexed;
  }

  /** As {@link #indexed}, for a thread beside the writer's. */
  public synchronized int indexedSoFar() {
    return indexed;
  }

  /** The next older row with a row's key. */
  public int next(int row) {
    return row < links.capacity() ? (int) links.page(row)[row & LongPages.MASK] - 1 : NONE;
  }

  /**
   * For the writer, which has met a dead row after {@code previous}: leaves it out of its chain if
   * no reader can see it, and gives the row that the next one then follows.
   */
  public int passDead(int previous, int dead, long horizon) {
    if (previous == NONE) {
      return dead;
    }
    if (rows.diedAt(dead) > horizon) {
      rows.indexes().passedDeadRow();
      return dead;
    }
    link(previous, next(dead));
    return previous;
  }

  private void link(int row, int next) {
    links.reserve(row + 1);
    links.page(row)[row & LongPages.MASK] = next + 1L;
  }

  public void readNext(int[] from, int count, int[] next) {
    int linked = links.capacity();
    for (int at = 0; at < count; at++) {
      int row = from[at];
      next[at] = row < linked ? (int) links.page(row)[row & LongPages.MASK] - 1 : NONE;
    }
  }

  /** Finds the newest row of each key in some vectors, dead or alive. */
  public void find(long[][] wanted, int count, int[] found, Probes probes) {
    long[] hashes = hash(wanted, count, probes);
    HashSlots table = slots;
    table.guess(count, found, probes);
    fetchRows(table, found, count, probes);
    for (int at = 0; at < count; at++) {
      if (found[at] != NONE && !hasKey(found[at], wanted, at)) {
        found[at] = HashSlots.numberIn(table.get(placeOf(table, wanted, at, (int) hashes[at])));
      }
    }
  }

  /** As {@link #find}, among the first rows, for a thread beside the writer's. */
  public synchronized void findBefore(
      int limit, long[][] wanted, int count, int[] found, Probes probes) {
    find(wanted, count, found, probes);
    for (int at = 0; at < count; at++) {
      while (found[at] >= limit) {
        found[at] = next(found[at]);
      }
    }
  }

  private long[] hash(long[][] wanted, int count, Probes probes) {
    long[] hashes = probes.hashes;
    for (int at = 0; at < count; at++) {
      long hash = seed;
      for (int key = 0; key < columns.length; key++) {
        hash = mix(hash, wanted[key][at]);
      }
      hashes[at] = finish(hash);
    }
    return hashes;
  }

  /** Reads both ends of some rows, only so that the processor fetches many at once. */
  private void fetchRows(HashSlots table, int[] guesses, int count, Probes probes) {
    int last = keys.stride() - 1;
    for (int at = 0; table.isLarge() && at < count; at++) {
      int row = Math.max(0, guesses[at]);
      long[] page = keys.page(row);
      probes.slots[at] = page[keys.offset(row)] + page[keys.offset(row) + last];
    }
  }

  private int placeOf(HashSlots table, long[][] wanted, int at, int hash) {
    for (int place = table.home(hash); ; place = table.after(place)) {
      long slot = table.get(place);
      if (slot == 0
          || (HashSlots.hashIn(slot) == hash && hasKey(HashSlots.numberIn(slot), wanted, at))) {
        return place;
      }
    }
  }

  private boolean hasKey(int row, long[][] wanted, int at) {
    long[] page = keys.page(row);
    int start = keys.offset(row);
    long difference = 0;
    for (int key = 0; key < columns.length; key++) {
      difference |= page[start + columns[key]] ^ wanted[key][at];
    }
    return difference == 0;
  }

  /**
   * Takes in the rows before {@code limit}.
   *
   * @param horizon no reader is left that could see a row which died by this stamp
   */
  public void catchUp(int limit, long horizon, Probes probes) {
    if (indexed == 0 && limit >= BulkInsertion.FEWEST && columns.length == keys.width()) {
      insertInBulk(
          HashSlots.empty().withRoomFor(limit),
          limit,
          horizon,
          (older, newer) -> {
            links.reserve(limit);
            return chain(older, newer);
          });
    }
    while (indexed < limit) {
      int count = Math.min(Probes.VECTOR, limit - indexed);
      HashSlots table = slots.withRoomFor(count);
      for (int at = 0; at < count; at++) {
        probes.hashes[at] = hashOf(indexed + at);
      }
      if (table.isLarge()) {
        table.guess(count, probes.rows, probes);
        fetchRows(table, probes.rows, count, probes);
      }
      synchronized (this) {
        slots = table;
        for (int at = 0; at < count; at++) {
          if (RowStore.isAlive(rows.diedAt(indexed), horizon)) {
            add(table, indexed, (int) probes.hashes[at]);
          }
          indexed++;
        }
      }
    }
  }

  private int chain(int older, int newer) {
    link(newer, older);
    return newer;
  }

  /**
   * Takes in the rows that were appended without {@link #findOrAppend}. One whose key is there
   * already dies, and its tally is combined with that of the first.
   */
  public void absorb(LongBinaryOperator combination) {
    int waiting = rows.size() - indexed;
    int keysBefore = slots.used();
    insertInBulk(
        slots.withRoomFor(waiting),
        rows.size(),
        0,
        (older, newer) -> {
          rows.setTally(older, combination.applyAsLong(rows.tally(older), rows.tally(newer)));
          rows.bury(newer);
          return older;
        });
    rows.buried(waiting - (slots.used() - keysBefore));
  }

  private void insertInBulk(HashSlots table, int limit, long horizon, IntBinaryOperator meeting) {
    BulkInsertion.Keys rowKeys =
        new BulkInsertion.Keys() {
          @Override
          public boolean counts(int row) {
            return RowStore.isAlive(rows.diedAt(row), horizon);
          }

          @Override
          public int hash(int row) {
            return hashOf(row);
          }

          @Override
          public boolean areEqual(int one, int other) {
            return haveSameKey(one, other);
          }

          @Override
          public int meet(int older, int newer) {
            return meeting.applyAsInt(older, newer);
          }
        };
    BulkInsertion.insert(table, rowKeys, indexed, limit);
    synchronized (this) {
      slots = table;
      indexed = limit;
    }
  }

  private void add(HashSlots table, int row, int hash) {
    int place = placeOf(table, row, hash);
    int head = HashSlots.numberIn(table.get(place));
    if (head == NONE) {
      table.add(place, hash, row);
    } else {
      table.replace(place, hash, chain(head, row));
    }
  }

  private int hashOf(int row) {
    long[] page = keys.page(row);
    int start = keys.offset(row);
    long hash = seed;
    for (int column : columns) {
      hash = mix(hash, page[start + column]);
    }
    return finish(hash);
  }

  private int placeOf(HashSlots table, int row, int hash) {
    for (int place = table.home(hash); ; place = table.after(place)) {
      long slot = table.get(place);
      if (slot == 0
          || (HashSlots.hashIn(slot) == hash && haveSameKey(HashSlots.numberIn(slot), row))) {
        return place;
      }
    }
  }

  private boolean haveSameKey(int one, int other) {
    for (int column : columns) {
      if (keys.cell(one, column) != keys.cell(other, column)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Gives the row of each key in some vectors, first appending one with the tally {@code blank}
   * where there is none. The store must be one that no other thread sees, keyed by all its columns.
   */
  public int[] findOrAppend(long[][] wanted, int count, long blank, Probes probes) {
    int[] found = probes.rows;
    long[] hashes = hash(wanted, count, probes);
    HashSlots table = slots.withRoomFor(count);
    slots = table;
    if (table.isLarge()) {
      table.fetch(count, probes);
    }
    for (int at = 0; at < count; at++) {
      int place = placeOf(table, wanted, at, (int) hashes[at]);
      int row = HashSlots.numberIn(table.get(place));
      if (row == NONE) {
        row = rows.append(wanted, at, blank);
        table.add(place, (int) hashes[at], row);
      }
      found[at] = row;
    }
    indexed = rows.size();
    return found;
  }

  /**
   * Takes out the rows from {@code limit} on, newest first, so that each is the head of its chain.
   */
  synchronized void truncate(int limit) {
    for (; indexed > limit; indexed--) {
      int row = indexed - 1;
      int hash = hashOf(row);
      int place = placeOf(slots, row, hash);
      int next = next(row);
      if (HashSlots.numberIn(slots.get(place)) == row) {
        if (next == NONE) {
          slots.remove(place);
        } else {
          slots.replace(place, hash, next);
        }
      }
      if (next != NONE) {
        link(row, NONE);
      }
    }
  }

  /** Empties it and its store, which {@link #findOrAppend} filled, and keeps their memory. */
  public void clear() {
    slots.clear();
    rows.clear();
    indexed = 0;
  }

  void save(Saving out) {
    out.contents().number(seed).number(indexed);
    slots.save(out);
    links.save(out, links.capacity());
  }

  void open(Opening in) {
    seed = in.contents().number();
    indexed = in.contents().count();
    slots = HashSlots.open(in);
    links.open(in);
  }
}
