package dev.consort.benchmarks.join;

import dev.consort.join.Batch;
import dev.consort.join.Feed;
import dev.consort.join.Key;
import dev.consort.join.Side;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Delivers a workload in packets, each no sooner than its last row is due. The clock is the joining
 * thread's processor time, system calls included, plus the time that it would have spent waiting.
 * So other load on the machine does not pass for slowness, and a stall takes no real time.
 */
final class Network implements Feed {
  private static final int PACKET_ROWS = 250;
  private static final byte[] PAYLOAD = new byte[24];

  private final Workload workload;
  private final Queue<Batch> arrived = new ArrayDeque<>();
  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final long start = threads.getCurrentThreadCpuTime();
  private long waited;
  private int sent;

  Network(Workload workload) {
    this.workload = workload;
  }

  long elapsedNanos() {
    return threads.getCurrentThreadCpuTime() - start + waited;
  }

  @Override
  public @Nullable Batch next(Duration patience) {
    if (arrived.isEmpty()) {
      long wait = Math.max(0, due() - elapsedNanos());
      waited += Math.min(wait, patience.toNanos());
      if (wait > patience.toNanos()) {
        return null;
      }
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
