package dev.consort.engine.memory.rows;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A growing array of records, each of a few longs. It is cut into pages, so that growing copies
 * little and a saved page is read only when it is needed.
 *
 * <p>A page or a directory is complete before it is published, so other threads may read the
 * records that were there when their version was committed.
 */
public final class LongPages {
  public static final int SHIFT = 12;
  public static final int RECORDS = 1 << SHIFT;
  public static final int MASK = RECORDS - 1;

  private static final int FEWEST = 8;
  private static final long[] @Nullable [] NONE = {};

  private final int stride;
  private final boolean packs;
  private long[] @Nullable [] pages = NONE;
  private volatile int capacity;
  private @Nullable SavedBlocks saved;
  private @Nullable Original original;

  /** Fills the pages of a copy, as they are needed. */
  @FunctionalInterface
  interface Original {
    void fill(long[] page, int firstRecord);
  }

  /** Unless it {@code packs}, it is saved as {@link ByteWriting#sparse} cells. */
  LongPages(int stride, boolean packs) {
    this.stride = stride;
    this.packs = packs;
  }

  int capacity() {
    return capacity;
  }

  /** The page that holds a record, whose first cell is at {@code (record & MASK) * stride}. */
  public long[] page(int record) {
    long[] page = pages[record >>> SHIFT];
    return page != null ? page : load(record >>> SHIFT);
  }

  /**
   * As {@link #page}, for one pass that reads: a saved page is kept only if there is ample room.
   */
  long[] passingPage(int record) {
    int index = record >>> SHIFT;
    return pages[index] != null || Heap.hasRoomFor(0) ? page(record) : read(index);
  }

  /** Makes room for so many records, the new ones all zero. */
  void reserve(int records) {
    if (records > capacity) {
      grow(records);
    }
  }

  private void grow(int records) {
    if (capacity == 0 && records <= RECORDS) {
      int first = Math.max(FEWEST, records);
      publish(new long[][] {allocate(first)});
      capacity = first;
    } else {
      enlarge(records);
    }
  }

  private synchronized void enlarge(int records) {
    if (records <= capacity) {
      return;
    }
    int count = (records + MASK) >>> SHIFT;
    long[] @Nullable [] directory = pages;
    if (count > directory.length) {
      directory = Arrays.copyOf(directory, Math.max(count, 2 * directory.length));
    }
    int first = Math.min(RECORDS, Math.max(records, 4 * Math.min(capacity, RECORDS)));
    if (capacity < RECORDS) {
      long[] larger = allocate(first);
      if (capacity > 0) {
        System.arraycopy(page(0), 0, larger, 0, capacity * stride);
      }
      VarHandle.releaseFence();
      directory[0] = larger;
    }
    for (int index = Math.max(1, capacity >>> SHIFT); index < count; index++) {
      directory[index] = allocate(RECORDS);
    }
    publish(directory);
    capacity = count == 1 ? first : count << SHIFT;
  }

  private void publish(long[] @Nullable [] directory) {
    VarHandle.releaseFence();
    pages = directory;
  }

  /** Frees the pages past so many records. */
  synchronized void shrink(int records) {
    int count = Math.max(1, (records + MASK) >>> SHIFT);
    if (count < capacity >>> SHIFT) {
      Arrays.fill(pages, count, pages.length, null);
      capacity = count << SHIFT;
    }
  }

  private long[] allocate(int records) {
    if (records * stride >= RECORDS) {
      Heap.reserve((long) records * stride * Long.BYTES);
    }
    return new long[records * stride];
  }

  private synchronized long[] load(int index) {
    long[] page = pages[index];
    if (page == null) {
      Heap.reserve((long) Math.min(capacity, RECORDS) * stride * Long.BYTES);
      page = read(index);
      VarHandle.releaseFence();
      pages[index] = page;
    }
    return page;
  }

  private synchronized long[] read(int index) {
    long[] page = new long[Math.min(capacity, RECORDS) * stride];
    if (original != null) {
      original.fill(page, index << SHIFT);
      return page;
    }
    ByteReading block = new ByteReading(Objects.requireNonNull(saved).read(index), 0);
    int count = block.count();
    if (packs) {
      block.records(page, 0, count, stride);
    } else {
      block.sparse(page, count * stride);
    }
    return page;
  }

  void save(Saving out, int records) {
    out.contents().number(records);
    out.blocks((records + MASK) >>> SHIFT, index -> block(index, records), this::rebind);
  }

  private byte[] block(int index, int records) {
    long[] page = pages[index];
    if (page == null) {
      return Objects.requireNonNull(saved).read(index);
    }
    int count = Math.min(RECORDS, records - (index << SHIFT));
    ByteWriting block = new ByteWriting().number(count);
    if (packs) {
      block.records(page, 0, count, stride);
    } else {
      block.sparse(page, count * stride);
    }
    return block.toBytes();
  }

  /** Forgets the pages of so many records, which must have been saved just as they are. */
  synchronized void unload(int records) {
    Arrays.fill(pages, 0, (records + MASK) >>> SHIFT, null);
  }

  private synchronized void rebind(SavedBlocks blocks) {
    saved = blocks;
  }

  /** Takes the place of what was saved, and gives the number of records. */
  int open(Opening in) {
    int records = in.contents().count();
    saved = in.blocks();
    standFor(records);
    return records;
  }

  /** Becomes a copy of so many records. */
  void copy(int records, Original source) {
    original = source;
    standFor(records);
  }

  private void standFor(int records) {
    int count = (records + MASK) >>> SHIFT;
    pages = new long[count][];
    capacity = count <= 1 ? records : count << SHIFT;
  }
}
