package dev.consort.server.http;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the work under way, and refuses at once what is more than the limits allow. */
final class Admission {
  /** Each takes a connection, and PostgreSQL must have one left for a write. It allows 100. */
  private static final int READS_AT_ONCE = 32;

  private final ServerLimits limits;
  private final Lane reads;
  private final Lane writes;
  private final Lane streams;
  private final Departures departures;
  private final AtomicLong spooledBytes = new AtomicLong();
  private int answers;
  private boolean isStopping;

  /** Each kind of work has its own allowance, so that writers who wait never keep a reader out. */
  private static final class Lane {
    final String name;
    final int most;
    final Semaphore turns;
    int count;
    long bytes;

    Lane(String name, int most, int atOnce) {
      this.name = name;
      this.most = most;
      turns = new Semaphore(atOnce, true);
    }

    Refusal overloaded() {
      return Refusal.overloaded("too many " + name + " are under way");
    }
  }

  /** What one request holds of its lane. */
  private static final class Share {
    final Lane lane;
    long bytes;

    Share(Lane lane) {
      this.lane = lane;
    }
  }

  Admission(ServerLimits limits, Departures departures) {
    this.departures = departures;
    this.limits = limits;
    reads = new Lane("reads", limits.requests(), READS_AT_ONCE);
    writes = new Lane("writes", limits.requests(), limits.requests());
    streams = new Lane("event streams", limits.streams(), limits.streams());
  }

  void run(Route route, Context context) throws Exception {
    if (route.access() == Access.PUBLIC) {
      // A busy server is still healthy, and a caller without a token takes no one's place.
      route.handler().handle(context);
      return;
    }
    Lane lane = route.isStream() ? streams : route.access() == Access.WRITE ? writes : reads;
    Share share = enter(lane);
    try {
      RequestBody.receive(context, size -> grow(share, size));
      if (route.isStream()) {
        route.handler().handle(context);
      } else {
        answer(context, same -> inTurn(lane, route, same));
      }
    } finally {
      leave(share);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The sending never fails; it only ends.
  private void answer(Context context, Handler handler) throws Exception {
    var spool = new AnswerSpool(context, spooledBytes);
    CompletableFuture<?> sent = CompletableFuture.completedFuture(false);
    countAnswers(1);
    try {
      departures.watching(context, handler);
      sent = spool.send(context);
    } finally {
      spool.detachFrom(context);
      sent.thenRun(
          () -> {
            spool.discard();
            countAnswers(-1);
          });
    }
  }

  private static void inTurn(Lane lane, Route route, Context context) throws Exception {
    lane.turns.acquire();
    try {
      Cancellation.current().check();
      route.handler().handle(context);
    } finally {
      lane.turns.release();
    }
  }

  private synchronized void countAnswers(int change) {
    answers += change;
    notifyAll();
  }

  /** Admits no more, and waits for the requests under way. */
  synchronized void drain(Duration patience) throws InterruptedException {
    isStopping = true;
    long deadline = System.nanoTime() + patience.toNanos();
    while (reads.count + writes.count + answers > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  private synchronized Share enter(Lane lane) {
    if (isStopping) {
      throw new Refusal(503, Problem.of(Category.BUSY, "the server is stopping"));
    }
    if (lane.count >= lane.most) {
      throw lane.overloaded();
    }
    lane.count++;
    return new Share(lane);
  }

  private synchronized void grow(Share share, long size) {
    if (size > limits.bodyBytes()) {
      String message = "the body is larger than " + limits.bodyBytes() + " bytes";
      throw new Refusal(413, Problem.of(Category.LIMIT, message));
    }
    long more = Math.max(0, size - share.bytes);
    if (share.lane.bytes + more > limits.heldBytes()) {
      throw share.lane.overloaded();
    }
    share.lane.bytes += more;
    share.bytes += more;
  }

  private synchronized void leave(Share share) {
    share.lane.count--;
    share.lane.bytes -= share.bytes;
    notifyAll();
  }
}
