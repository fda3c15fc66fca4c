package dev.consort.engine.memory.rows;

import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values that no code holds by itself: texts, and the rare number that is too wide.
 * Equal values get the same code, so rows are compared and hashed without reading any.
 *
 * <p>It only grows. A reader {@linkplain #extended extends} the entries of its version with its
 * own, and leaves nothing behind.
 */
public final class ValueDictionary {
  /**
   * The code of null. The dictionary's codes follow it, and all higher ones stand for themselves.
   */
  public static final long NULL = Long.MIN_VALUE;

  private static final long FIRST_PLAIN = NULL + (1L << Integer.SIZE);
  private static final int SHIFT = 8;
  private static final int PAGE = 1 << SHIFT;
  private static final int MOST_PASSING = 64;
  private static final int MOST = 600_000_000;

  private final @Nullable ValueDictionary shared;
  private final int base;

  /** The pages last read for which there was no room, the least recent first. */
  private final Map<Integer, Object[]> passing = new LinkedHashMap<>();

  private long seed = ThreadLocalRandom.current().nextLong();
  private HashSlots slots = HashSlots.empty();
  private Object[] @Nullable [] pages = new Object[1][];
  private @Nullable SavedBlocks saved;
  private int own;
  private long bytes;
  private long unreserved;
  private int truncations;
  private boolean hasThreads;

  public ValueDictionary() {
    this(null, 0);
  }

  private ValueDictionary(@Nullable ValueDictionary shared, int base) {
    this.shared = shared;
    this.base = base;
  }

  /** A dictionary of this one's first entries, and of whatever is added to it. */
  public ValueDictionary extended(int entries) {
    return new ValueDictionary(this, entries);
  }

  /** Whether a code is neither null nor an entry. Plain codes of one type are in its order. */
  public static boolean isPlain(long code) {
    return code >= FIRST_PLAIN;
  }

  public static boolean isEntry(long code) {
    return code < FIRST_PLAIN && code != NULL;
  }

  public static long codeOf(int entry) {
    return NULL + 1 + entry;
  }

  public static int entryOf(long code) {
    return (int) (code - NULL - 1);
  }

  public int size() {
    return base + own;
  }

  /** About how much memory its own entries take. */
  public long bytes() {
    return bytes;
  }

  public long bytesOf(int entry) {
    return EntryFormat.bytesOf(value(codeOf(entry)));
  }

  /** It moves on whenever codes that were given out may no longer hold. */
  public int truncations() {
    return truncations;
  }

  public Object value(long code) {
    int entry = entryOf(code);
    return entry < base ? Objects.requireNonNull(shared).value(code) : ownValue(entry - base);
  }

  private Object ownValue(int entry) {
    Object[] page = pages[entry >>> SHIFT];
    return (page != null ? page : load(entry >>> SHIFT, false))[entry & (PAGE - 1)];
  }

  /** Says whether several threads are about to ask for codes, which then takes a lock. */
  public void expectThreads(boolean several) {
    hasThreads = several;
  }

  public long code(Object value) {
    if (hasThreads) {
      synchronized (this) {
        return findOrAdd(value, hash(value));
      }
    }
    return findOrAdd(value, hash(value));
  }

  /** The codes of some values, which may be null. Their cache misses overlap. */
  void codes(@Nullable Object[] values, int count, long[] codes, Probes probes) {
    if (hasThreads) {
      synchronized (this) {
        findOrAddAll(values, count, codes, probes);
      }
    } else {
      findOrAddAll(values, count, codes, probes);
    }
  }

  private void findOrAddAll(@Nullable Object[] values, int count, long[] codes, Probes probes) {
    int[] guesses = probes.rows;
    for (int at = 0; at < count; at++) {
      Object value = values[at];
      probes.hashes[at] = value == null ? 0 : hash(value);
    }
    slots.guess(count, guesses, probes);
    for (int at = 0; slots.isLarge() && at < count; at++) {
      probes.slots[at] =
          ownValue(Math.max(0, guesses[at])) instanceof String text ? text.length() : 0;
    }
    for (int at = 0; at < count; at++) {
      Object value = values[at];
      if (value == null) {
        codes[at] = NULL;
      } else if (guesses[at] != HashSlots.NONE && ownValue(guesses[at]).equals(value)) {
        codes[at] = codeOf(base + guesses[at]);
      } else {
        codes[at] = findOrAdd(value, (int) probes.hashes[at]);
      }
    }
  }

  private long findOrAdd(Object value, int hash) {
    if (shared != null) {
      int entry = shared.findLocked(value);
      if (entry != HashSlots.NONE && entry < base) {
        return codeOf(entry);
      }
    }
    int entry = HashSlots.numberIn(slots.get(placeOf(value, hash)));
    return codeOf(base + (entry != HashSlots.NONE ? entry : add(value, hash)));
  }

  private synchronized int findLocked(Object value) {
    return HashSlots.numberIn(slots.get(placeOf(value, hash(value))));
  }

  private int placeOf(Object value, int hash) {
    for (int place = slots.home(hash); ; place = slots.after(place)) {
      long slot = slots.get(place);
      if (slot == 0
          || (HashSlots.hashIn(slot) == hash && ownValue(HashSlots.numberIn(slot)).equals(value))) {
        return place;
      }
    }
  }

  /** Seeded, since texts with the same {@code hashCode} are easy to make by the million. */
  private int hash(Object value) {
    if (value instanceof BigDecimal number) {
      return Hashing.finish(Hashing.mix(seed, number.unscaledValue().longValue()));
    }
    String text = value.toString();
    long hash = seed;
    int at = 0;
    for (; at + 3 < text.length(); at += 4) {
      long pair = text.charAt(at) | (long) text.charAt(at + 1) << 16;
      long next = text.charAt(at + 2) | (long) text.charAt(at + 3) << 16;
      hash = Hashing.mix(hash, pair | next << 32);
    }
    long rest = 1;
    for (; at < text.length(); at++) {
      rest = rest << 16 | text.charAt(at);
    }
    return Hashing.finish(Hashing.mix(hash, rest));
  }

  private synchronized int add(Object value, int hash) {
    long size = EntryFormat.bytesOf(value);
    unreserved += size;
    if (unreserved > 1 << 16) {
      Heap.reserve(unreserved);
      unreserved = 0;
    }
    if (size() == MOST) {
      throw Heap.full(null);
    }
    slots = slots.withRoomFor(1);
    int place = placeOf(value, hash);
    if ((own & (PAGE - 1)) == 0) {
      addPage(own >>> SHIFT);
    }
    load(own >>> SHIFT, true)[own & (PAGE - 1)] = value;
    slots.add(place, hash, own);
    bytes += size;
    return own++;
  }

  private void addPage(int index) {
    Object[] @Nullable [] directory =
        index < pages.length ? pages : Arrays.copyOf(pages, 2 * index + 1);
    directory[index] = new Object[PAGE];
    VarHandle.releaseFence();
    pages = directory;
  }

  /** A page that is only read is kept if there is ample room, so rows can always be moved out. */
  private synchronized Object[] load(int index, boolean toChange) {
    Object[] page = pages[index];
    if (page == null) {
      page = passing.containsKey(index) ? passing.remove(index) : read(index);
      if (toChange || Heap.hasRoomFor(0)) {
        VarHandle.releaseFence();
        pages[index] = page;
      } else {
        if (passing.size() == MOST_PASSING) {
          passing.remove(passing.keySet().iterator().next());
        }
        passing.put(index, page);
      }
    }
    return page;
  }

  private Object[] read(int index) {
    ByteReading block = new ByteReading(Objects.requireNonNull(saved).read(index), 0);
    Object[] page = new Object[PAGE];
    for (int entry = 0, count = block.count(); entry < count; entry++) {
      page[entry] = EntryFormat.read(block);
    }
    return page;
  }

  /** Forgets all but the first entries. */
  public synchronized void truncate(int entries) {
    truncations += size() > entries ? 1 : 0;
    while (size() > entries) {
      Object value = ownValue(own - 1);
      slots.remove(placeOf(value, hash(value)));
      bytes -= EntryFormat.bytesOf(value);
      own--;
      Arrays.fill(load(own >>> SHIFT, true), own & (PAGE - 1), (own & (PAGE - 1)) + 1, null);
    }
  }

  /** Writes the entries from one on, for {@link #readMore}. */
  public void writeFrom(int first, ByteWriting out) {
    write(first, own - first, out);
  }

  private void write(int first, int count, ByteWriting out) {
    out.number(count);
    for (int entry = first; entry < first + count; entry++) {
      EntryFormat.write(ownValue(entry), out);
    }
  }

  public void readMore(ByteReading in) {
    for (int count = in.count(); count > 0; count--) {
      Object value = EntryFormat.read(in);
      add(value, hash(value));
    }
  }

  public void save(Saving out) {
    out.contents().number(seed).number(own).number(bytes);
    slots.save(out);
    out.blocks((own + PAGE - 1) >>> SHIFT, this::block, this::rebind);
  }

  private byte[] block(int index) {
    if (pages[index] == null) {
      return Objects.requireNonNull(saved).read(index);
    }
    ByteWriting block = new ByteWriting();
    write(index << SHIFT, Math.min(PAGE, own - (index << SHIFT)), block);
    return block.toBytes();
  }

  private synchronized void rebind(SavedBlocks blocks) {
    saved = blocks;
  }

  public static ValueDictionary open(Opening in) {
    ValueDictionary opened = new ValueDictionary();
    opened.seed = in.contents().number();
    opened.own = in.contents().count();
    opened.bytes = in.contents().number();
    opened.slots = HashSlots.open(in);
    opened.saved = in.blocks();
    opened.pages = new Object[(opened.own >>> SHIFT) + 1][];
    return opened;
  }
}
