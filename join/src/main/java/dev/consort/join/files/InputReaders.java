package dev.consort.join.files;

import dev.consort.formats.Input;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.join.Batch;
import dev.consort.join.Feed;
import dev.consort.join.JoinKind;
import dev.consort.join.Side;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.CharBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads each input on a thread of its own. Rows are passed on just before every read that might
 * wait, so none is held back; and the queue is short, so a slow consumer slows the readers.
 */
final class InputReaders implements Feed, AutoCloseable {
  private static final int QUEUED_BATCHES = 8;
  private static final int FIRST_BATCH_BYTES = 1 << 17;

  /** Each batch wakes a thread and flushes the output, so they grow once the first rows are out. */
  private static final int MOST_BATCH_BYTES = 1 << 19;

  private static final int SPARE_BYTES = 1 << 10;

  /** An entry gives a batch, or throws its reader's failure on the joining thread. */
  private final BlockingQueue<Supplier<Batch>> queue =
      new ArrayBlockingQueue<>(QUEUED_BATCHES, true);

  private final Map<Side, List<String>> headers = new ConcurrentHashMap<>();
  private final List<Thread> threads = new ArrayList<>();
  private final FileJoin join;
  private final Printer printer;
  private final ReadingPace pace;
  private volatile boolean closed;

  InputReaders(FileJoin join, Printer printer) {
    this.join = join;
    this.printer = printer;
    pace = new ReadingPace(join.options().memoryBytes());
    for (Side side : Side.values()) {
      var thread = new Thread(new Reader(side), "join reader " + side);
      // A read of a silent pipe cannot be interrupted, and must not keep the process alive.
      thread.setDaemon(true);
      threads.add(thread);
    }
    threads.forEach(Thread::start);
  }

  /** The names of the columns that one input gives the result, once it has told them. */
  @Nullable List<String> columns(Side side) {
    return headers.get(side);
  }

  @Override
  public @Nullable Batch next(Duration patience) {
    try {
      Supplier<Batch> entry = queue.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
      return entry == null ? null : entry.get();
    } catch (InterruptedException interrupted) {
      throw cancelled();
    }
  }

  @Override
  public boolean isReady() {
    return !queue.isEmpty();
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("the join was interrupted");
  }

  private final class Reader implements Runnable {
    private final Side side;
    private Batch batch;
    private int batchBytes = FIRST_BATCH_BYTES;

    Reader(Side side) {
      this.side = side;
      batch = new Batch(side);
    }

    @Override
    public void run() {
      Supplier<Batch> last;
      try {
        read(side.choose(join.left(), join.right()));
        last = batch::markLast;
      } catch (RuntimeException | Error failure) {
        last =
            () -> {
              throw failure;
            };
      }
      try {
        if (!closed) {
          queue.put(last);
        }
      } catch (InterruptedException joinHasEnded) {
        Thread.currentThread().interrupt();
      }
      pace.ended();
    }

    private void read(JoinInput source) {
      var input = new Input(source.input().name(), () -> sendingBeforeReads(source.input().open()));
      try (RecordReader records = Records.openAll(input, source.options(), source.required())) {
        var keys = new Keys(side, join, records);
        int[] printed = printed(source, records);
        headers.put(side, IntStream.of(printed).mapToObj(records.columns()::get).toList());
        // Even an empty batch says that this input has begun, for which unmatched rows may wait.
        put(new Batch(side));
        var payload = new Payload(printer.endOfCell());
        boolean copiesLines =
            printer.takesPlainLines() && source.columns() == null && printed.length > 0;
        @Nullable String[] cells;
        while ((cells = copiesLines ? records.nextSparing(keys.positions()) : records.next())
            != null) {
          payload.clear();
          CharBuffer line = copiesLines ? records.plainLine() : null;
          if (line != null) {
            payload.add(line);
          } else {
            for (int i : printed) {
              payload.add(printer.spell(cells[i], records.isLiteral(i)));
            }
          }
          batch.add(keys.of(cells), payload.bytes(), payload.length());
          if (batch.byteSize() >= batchBytes) {
            batchBytes = Math.min(MOST_BATCH_BYTES, batchBytes + batchBytes / 8);
            send();
          }
        }
      }
    }

    private int[] printed(JoinInput source, RecordReader records) {
      if (side == Side.RIGHT && join.options().kind() == JoinKind.ANTI) {
        return new int[0];
      }
      return source.columns() == null
          ? IntStream.range(0, records.columns().size()).toArray()
          : source.positions(source.columns(), records);
    }

    private InputStream sendingBeforeReads(InputStream bytes) {
      long size = atHand(bytes);
      pace.opened(side, size);
      return new FilterInputStream(bytes) {
        private long unread = size;

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
          if (unread < length) {
            send();
          }
          int count = in.read(target, offset, length);
          unread -= count;
          return count;
        }
      };
    }

    private static long atHand(InputStream bytes) {
      try {
        return bytes.available();
      } catch (IOException unknown) {
        // A pipe may be unable to say, and a real failure shows on reading.
        return 0;
      }
    }

    private void send() {
      if (!batch.isEmpty()) {
        Batch full = batch;
        batch =
            new Batch(
                side, Math.min(full.byteSize() + full.byteSize() / 8, batchBytes) + SPARE_BYTES);
        put(full);
      }
    }

    private void put(Batch full) {
      try {
        queue.put(() -> full);
        pace.sent(side);
      } catch (InterruptedException joinHasEnded) {
        throw cancelled();
      }
    }
  }
}
