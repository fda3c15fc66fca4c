package dev.consort.engine.memory.rows;

import java.util.Objects;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds a store's rows by some of their cells. Each key has one slot, which names its newest row,
 * and each row links to the next older one with its key.
 *
 * <p>Appending to a store leaves its indexes behind. One {@linkplain #catchUp catches up} when it
 * is next used, a vector at a time. A dead row stays in its chain until no reader can see it.
 */
public final class HashIndex {
  public static final int NONE = HashSlots.NONE;

  private final RowStore rows;
  private final RowKeys keys;
  private final LongPages links = new LongPages(1, true);

  private HashSlots slots = HashSlots.empty();
  private int indexed;

  /** Whether a slot for every row, which filling in bulk takes, is little more than it needs. */
  private boolean seldomRepeats;

  /** In a fork, the writer's index, which has the rows before {@link #inherited}. */
  private @Nullable HashIndex original;

  private int inherited;

  /**
   * @param keys {@code rows} itself, or a store of what has been computed from each of them
   * @param first the rows before it are left out
   */
  public HashIndex(RowStore rows, RowStore keys, int[] columns, int first) {
    this.rows = rows;
    this.keys = new RowKeys(keys, columns);
    this.indexed = first;
  }

  /** Has its chains go on in another index, of the same rows, for those that it leaves out. */
  void restOn(HashIndex writers) {
    original = writers;
    inherited = indexed;
  }

  void expect(Fanout fanout) {
    seldomRepeats = fanout.rowsPerKey() < 1.5;
  }

  public RowStore rows() {
    return rows;
  }

  int[] columns() {
    return keys.columns();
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
    if (row < inherited) {
      return Objects.requireNonNull(original).next(row);
    }
    int own = row - inherited;
    return own < links.capacity() ? (int) links.page(own)[own & LongPages.MASK] - 1 : NONE;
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
    int own = row - inherited;
    links.reserve(own + 1);
    links.page(own)[own & LongPages.MASK] = next + 1L;
  }

  public void readNext(int[] from, int count, int[] next) {
    if (original != null) {
      for (int at = 0; at < count; at++) {
        next[at] = next(from[at]);
      }
      return;
    }
    int linked = links.capacity();
    for (int at = 0; at < count; at++) {
      int row = from[at];
      next[at] = row < linked ? (int) links.page(row)[row & LongPages.MASK] - 1 : NONE;
    }
  }

  /** Finds the newest row of each key in some vectors, dead or alive. */
  public void find(long[][] wanted, int count, int[] found, Probes probes) {
    if (original == null) {
      findOwn(wanted, count, found, probes);
      return;
    }
    int[] older = new int[count];
    original.findBefore(inherited, wanted, count, older, probes);
    findOwn(wanted, count, found, probes);
    for (int at = 0; at < count; at++) {
      found[at] = Math.max(found[at], older[at]);
    }
  }

  private void findOwn(long[][] wanted, int count, int[] found, Probes probes) {
    long[] hashes = keys.hash(wanted, count, probes);
    HashSlots table = slots;
    table.guess(count, found, probes);
    if (table.isLarge()) {
      keys.fetch(found, count, probes);
    }
    for (int at = 0; at < count; at++) {
      if (found[at] != NONE && !keys.isKeyOf(found[at], wanted, at)) {
        found[at] =
            HashSlots.numberIn(table.get(keys.placeOf(table, wanted, at, (int) hashes[at])));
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

  /**
   * Takes in the rows before {@code limit}.
   *
   * @param horizon no reader is left that could see a row which died by this stamp
   */
  public void catchUp(int limit, long horizon, Probes probes) {
    // Filling slots in bulk takes no lock, so no reader may be using them.
    boolean isUnseen = indexed == 0 || (rows.committedSize() == 0 && original == null);
    if (isUnseen
        && limit - indexed >= BulkInsertion.FEWEST
        && (keys.areWholeRows() || seldomRepeats)) {
      insertInBulk(
          (indexed == 0 ? HashSlots.empty() : slots).withRoomFor(limit - indexed),
          limit,
          horizon,
          (older, newer) -> {
            links.reserve(limit);
            return chain(older, newer);
          });
    }
    while (indexed < limit) {
      int count = Math.min(Probes.VECTOR, limit - indexed);
      if (original != null) {
        linkToOriginal(original, count, probes);
      }
      HashSlots table = slots.withRoomFor(count);
      for (int at = 0; at < count; at++) {
        probes.hashes[at] = keys.hashOf(indexed + at);
      }
      if (table.isLarge()) {
        table.guess(count, probes.rows, probes);
        keys.fetch(probes.rows, count, probes);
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

  /**
   * Links the next rows to the original's with their keys. One with a nearer twin is linked anew.
   */
  private void linkToOriginal(HashIndex writers, int count, Probes probes) {
    long[][] wanted = new long[columns().length][count];
    for (int key = 0; key < wanted.length; key++) {
      for (int at = 0; at < count; at++) {
        wanted[key][at] = rows.cell(indexed + at, columns()[key]);
      }
    }
    int[] older = new int[count];
    writers.findBefore(inherited, wanted, count, older, probes);
    for (int at = 0; at < count; at++) {
      link(indexed + at, older[at]);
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
            return keys.hashOf(row);
          }

          @Override
          public boolean areEqual(int one, int other) {
            return keys.areEqual(one, other);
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
    int place = keys.placeOf(table, row, hash);
    int head = HashSlots.numberIn(table.get(place));
    if (head == NONE) {
      table.add(place, hash, row);
    } else {
      table.replace(place, hash, chain(head, row));
    }
  }

  /**
   * Gives the row of each key in some vectors, first appending one with the tally {@code blank}
   * where there is none. The store must be one that no other thread sees, keyed by all its columns.
   */
  public int[] findOrAppend(long[][] wanted, int count, long blank, Probes probes) {
    int[] found = probes.rows;
    long[] hashes = keys.hash(wanted, count, probes);
    HashSlots table = slots.withRoomFor(count);
    slots = table;
    if (table.isLarge()) {
      table.fetch(count, probes);
    }
    for (int at = 0; at < count; at++) {
      int place = keys.placeOf(table, wanted, at, (int) hashes[at]);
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
      int hash = keys.hashOf(row);
      int place = keys.placeOf(slots, row, hash);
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

  /** Call it right after {@link #save} has been adopted. */
  void unload() {
    slots.unload();
    links.unload(links.capacity());
  }

  void save(Saving out) {
    out.contents().number(keys.seed()).number(indexed);
    slots.save(out);
    links.save(out, links.capacity());
  }

  void open(Opening in) {
    keys.restoreSeed(in.contents().number());
    indexed = in.contents().count();
    slots = HashSlots.open(in);
    links.open(in);
  }
}
