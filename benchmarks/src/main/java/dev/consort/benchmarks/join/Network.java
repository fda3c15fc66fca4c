package dev.consort.benchmarks.join;

import dev.consort.join.Batch;
import dev.consort.join.Feed;
import dev.consort.join.Key;
import dev.consort.join.Side;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Delivers a workload in packets, each no sooner than its last row is due by the real clock. */
final class Network implements Feed {
  private static final int PACKET_ROWS = 250;
  private static final byte[] PAYLOAD = new byte[24];

  private final Workload workload;
  private final Queue<Batch> arrived = new ArrayDeque<>();
  private final long start = System.nanoTime();
  private int sent;

  Network(Workload workload) {
    this.workload = workload;
  }

  long elapsedNanos() {
    return System.nanoTime() - start;
  }

  @Override
  public @Nullable Batch next(Duration patience) {
    long deadline = elapsedNanos() + patience.toNanos();
    while (!isReady()) {
      if (elapsedNanos() >= deadline) {
        return null;
      }
      LockSupport.parkNanos(Math.min(deadline, due()) - elapsedNanos());
    }
    if (arrived.isEmpty()) {
      unpack();
    }
    return arrived.remove();
  }

  @Override
  public boolean isReady() {
    return !arrived.isEmpty() || elapsedNanos() >= due();
  }

  private int packetEnd() {
    return Math.min(sent + PACKET_ROWS, workload.keys.length);
  }

  private long due() {
    return workload.dueNanos[packetEnd() - 1];
  }

  private void unpack() {
    var left = new Batch(Side.LEFT);
    var right = new Batch(Side.RIGHT);
    for (int end = packetEnd(); sent < end; sent++) {
      Key key = Key.of(ByteBuffer.allocate(Integer.BYTES).putInt(workload.keys[sent]).array());
      workload.side(sent).choose(left, right).add(List.of(key), PAYLOAD, PAYLOAD.length);
    }
    boolean last = sent == workload.keys.length;
    arrived.add(last ? left.markLast() : left);
    arrived.add(last ? right.markLast() : right);
  }
}
