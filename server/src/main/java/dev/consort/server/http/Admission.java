package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts the work under way, and refuses at once what is more than the limits allow. */
final class Admission {
  private final Limits limits;
  private final Lane reads;
  private final Lane writes;
  private final Lane streams;
  private boolean isStopping;

  /** Each kind of work has its own allowance, so that writers who wait never keep a reader out. */
  private static final class Lane {
    final String name;
    final int most;
    int count;
    long bytes;

    Lane(String name, int most) {
      this.name = name;
      this.most = most;
    }
  }

  Admission(Limits limits) {
    this.limits = limits;
    reads = new Lane("reads", limits.requests());
    writes = new Lane("writes", limits.requests());
    streams = new Lane("event streams", limits.streams());
  }

  void run(Route route, Context context) throws Exception {
    long size =
        context.header("Transfer-Encoding") != null
            ? limits.bodyBytes()
            : Math.max(0, context.req().getContentLengthLong());
    if (size > limits.bodyBytes()) {
      throw Errors.tooLarge(limits);
    }
    if (route.access() == Access.PUBLIC) {
      // A busy server is still healthy, and a caller without a token takes no one's place.
      route.handler().handle(context);
      return;
    }
    Lane lane = route.isStream() ? streams : route.access() == Access.WRITE ? writes : reads;
    enter(lane, size);
    try {
      route.handler().handle(context);
    } finally {
      count(lane, size, -1);
    }
  }

  /** Admits no more, and waits for the requests under way. */
  synchronized void drain(Duration patience) throws InterruptedException {
    isStopping = true;
    long deadline = System.nanoTime() + patience.toNanos();
    while (reads.count + writes.count > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  private synchronized void enter(Lane lane, long size) {
    if (isStopping) {
      throw new Refusal(503, Problem.of(Category.BUSY, "the server is stopping"));
    }
    if (lane.count >= lane.most || lane.bytes + size > limits.heldBytes()) {
      throw Refusal.overloaded("too many " + lane.name + " are under way");
    }
    count(lane, size, 1);
  }

  private synchronized void count(Lane lane, long size, int sign) {
    lane.count += sign;
    lane.bytes += sign * size;
    notifyAll();
  }
}
