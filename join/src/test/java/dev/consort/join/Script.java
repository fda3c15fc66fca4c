package dev.consort.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A feed on a simulated clock, which also collects the results. A tick passes whenever the join
 * looks for input and finds none, so a stall of a few ticks ends in the middle of disk work.
 */
final class Script implements Feed, Results {
  private record Event(long stallTicks, Batch batch, Runnable action) {}

  private final Deque<Event> events = new ArrayDeque<>();
  private final List<BigDecimal> left = new ArrayList<>();
  private final List<BigDecimal> right = new ArrayList<>();
  private final LongStream.Builder pairs = LongStream.builder();
  private final BigDecimal distance;
  private long pendingStall;
  private Runnable pendingAction = () -> {};
  private long waited;
  private long results;
  private long resultsWhileInputWaited;
  private long mostResultsWhileInputWaited;

  /** An equality join if the distance is null. */
  Script(BigDecimal distance) {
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
        distance == null
            ? List.of(Key.of(key.toString().getBytes(UTF_8)))
            : new Band(distance).keys(side, new byte[0], key),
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
    return ProgressiveJoin.run(this, options, this);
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
    for (int i = 0; i < left.size(); i++) {
      BigDecimal low = distance == null ? left.get(i) : left.get(i).subtract(distance);
      BigDecimal high = distance == null ? left.get(i) : left.get(i).add(distance);
      for (int j = 0; j < right.size(); j++) {
        if (low.compareTo(right.get(j)) <= 0 && right.get(j).compareTo(high) <= 0) {
          expected.add(((long) i << 32) + j);
        }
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
