package dev.consort.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A feed on a simulated clock, which also collects the results. A tick passes whenever the join
 * looks for input and finds none, so a stall of a few ticks ends in the middle of disk work.
 */
final class Script implements Feed, Results {
  /** Stands for the partner of a row that has none. */
  private static final int NOBODY = Integer.MAX_VALUE;

  private record Event(long stallTicks, Batch batch, Runnable action) {}

  private final Deque<Event> events = new ArrayDeque<>();
  private final List<BigDecimal> left = new ArrayList<>();
  private final List<BigDecimal> right = new ArrayList<>();
  private final LongStream.Builder pairs = LongStream.builder();
  private final BigDecimal distance;
  private final JoinKind kind;
  private long pendingStall;
  private Runnable pendingAction = () -> {};
  private long waited;
  private long results;
  private long resultsWhileInputWaited;
  private long mostResultsWhileInputWaited;

  /** An equality join if the distance is null. */
  Script(BigDecimal distance) {
    this(distance, JoinKind.INNER);
  }

  Script(BigDecimal distance, JoinKind kind) {
    this.kind = kind;
    this.distance = distance;
  }

  Script row(Side side, long key) {
    return row(side, BigDecimal.valueOf(key), 0);
  }

  Script row(Side side, BigDecimal key, int padding) {
    List<BigDecimal> rows = side.choose(left, right);
    byte[] payload = ByteBuffer.allocate(4 + padding).putInt(rows.size()).array();
    rows.add(key);
    var batch = new Batch(side);
    batch.add(
        key == null
            ? List.of()
            : distance == null
                ? List.of(Key.of(key.toString().getBytes(UTF_8)))
                : new Band(distance).keys(side, new byte[0], key, kind),
        payload,
        payload.length);
    return add(batch);
  }

  Script stall(long ticks) {
    pendingStall += ticks;
    return this;
  }

  /** Runs an action just before the next batch is delivered. */
  Script then(Runnable action) {
    pendingAction = action;
    return this;
  }

  Script end(Side side) {
    return add(new Batch(side).markLast());
  }

  Script end() {
    return end(Side.LEFT).end(Side.RIGHT);
  }

  JoinProgress run(JoinOptions options) {
    return ProgressiveJoin.run(this, options.withKind(kind), this);
  }

  long results() {
    return results;
  }

  long mostResultsWhileInputWaited() {
    return mostResultsWhileInputWaited;
  }

  long[] pairs() {
    return pairs.build().sorted().toArray();
  }

  long[] nestedLoopPairs() {
    LongStream.Builder expected = LongStream.builder();
    BitSet matchedRight = new BitSet();
    for (int i = 0; i < left.size(); i++) {
      BigDecimal key = left.get(i);
      BigDecimal low = key == null || distance == null ? key : key.subtract(distance);
      BigDecimal high = key == null || distance == null ? key : key.add(distance);
      boolean isMatched = false;
      for (int j = 0; key != null && j < right.size(); j++) {
        BigDecimal other = right.get(j);
        if (other != null && low.compareTo(other) <= 0 && other.compareTo(high) <= 0) {
          isMatched = true;
          matchedRight.set(j);
          if (kind != JoinKind.ANTI) {
            expected.add(((long) i << 32) + j);
          }
        }
      }
      if (!isMatched && kind != JoinKind.INNER && kind != JoinKind.RIGHT) {
        expected.add(((long) i << 32) + NOBODY);
      }
    }
    for (int j = 0; j < right.size(); j++) {
      if (!matchedRight.get(j) && (kind == JoinKind.RIGHT || kind == JoinKind.FULL)) {
        expected.add(((long) NOBODY << 32) + j);
      }
    }
    return expected.build().toArray();
  }

  @Override
  public Batch next(Duration patience) {
    if (!isReady()) {
      return null;
    }
    waited = 0;
    resultsWhileInputWaited = 0;
    Event event = events.remove();
    event.action.run();
    return event.batch;
  }

  @Override
  public boolean isReady() {
    return waited++ >= events.element().stallTicks;
  }

  @Override
  public void accept(JoinRow leftRow, JoinRow rightRow) {
    pairs.add(((long) id(leftRow) << 32) + id(rightRow));
    results++;
    if (!events.isEmpty() && waited >= events.element().stallTicks) {
      mostResultsWhileInputWaited =
          Math.max(mostResultsWhileInputWaited, ++resultsWhileInputWaited);
    }
  }

  @Override
  public void unmatched(Side side, JoinRow row) {
    pairs.add(
        side == Side.LEFT ? ((long) id(row) << 32) + NOBODY : ((long) NOBODY << 32) + id(row));
    results++;
  }

  private Script add(Batch batch) {
    events.add(new Event(pendingStall, batch, pendingAction));
    pendingStall = 0;
    pendingAction = () -> {};
    return this;
  }

  private static int id(JoinRow row) {
    return ByteBuffer.wrap(row.bytes()).getInt(row.payloadStart());
  }
}
