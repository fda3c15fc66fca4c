package dev.consort.engine.memory.rows;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Refuses to fill the heap, since a JVM that is nearly full crawls for minutes before it fails. */
public final class Heap {
  private static final long LIMIT = Runtime.getRuntime().maxMemory();
  private static final long BYTES_BETWEEN_LOOKS = LIMIT / 128;

  /** Up to here, garbage included, nothing needs to be found out. */
  private static final double ROOMY = 0.8;

  /** What may be in use after a collection. The serial collector's old space is hardly larger. */
  private static final double FULL = 0.65;

  private static final AtomicLong ALLOCATED = new AtomicLong();

  private Heap() {}

  /** Notes that so many bytes are about to be kept, and fails if the heap is full. */
  public static void reserve(long bytes) {
    long before = ALLOCATED.getAndAdd(bytes);
    if ((before + bytes) / BYTES_BETWEEN_LOOKS != before / BYTES_BETWEEN_LOOKS
        && used() + bytes > ROOMY * LIMIT) {
      System.gc();
      if (used() + bytes > FULL * LIMIT) {
        throw full(null);
      }
    }
  }

  /** Whether so many more bytes would leave ample room, for work that can be left undone. */
  public static boolean hasRoomFor(long bytes) {
    return used() + bytes < FULL * LIMIT;
  }

  /** As {@link #hasRoomFor}, after collecting garbage if need be. */
  public static boolean makeRoomFor(long bytes) {
    if (!hasRoomFor(bytes)) {
      System.gc();
    }
    return hasRoomFor(bytes);
  }

  public static ConsortException full(@Nullable OutOfMemoryError cause) {
    Problem problem =
        Problem.of(
                Problem.Category.LIMIT,
                "the rows do not fit in memory, of which Java may use " + (LIMIT >> 20) + " MB")
            .withHelp(
                "run `consort move embedded`, since that database spills to disk, or allow more,"
                    + " as with `CONSORT_JAVA_OPTS=-Xmx8g`");
    return new ConsortException(List.of(problem), cause);
  }

  private static long used() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory();
  }
}
