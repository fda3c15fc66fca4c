package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts the work under way, and refuses at once what is more than the limits allow. */
final class Admission {
  private final Limits limits;
  private int requests;
  private int streams;
  private long bytes;
  private boolean isStopping;

  Admission(Limits limits) {
    this.limits = limits;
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
    enter(route, size);
    try {
      route.handler().handle(context);
    } finally {
      count(route, size, -1);
    }
  }

  /** Admits no more, and waits for the requests under way. */
  synchronized void drain(Duration patience) throws InterruptedException {
    isStopping = true;
    long deadline = System.nanoTime() + patience.toNanos();
    while (requests > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  private synchronized void enter(Route route, long size) {
    if (isStopping) {
      throw new Refusal(503, Problem.of(Category.BUSY, "the server is stopping"));
    }
    if (route.isStream() && streams >= limits.streams()) {
      throw Refusal.overloaded(limits.streams() + " event streams are open already");
    }
    if (!route.isStream() && (requests >= limits.requests() || bytes + size > limits.heldBytes())) {
      throw Refusal.overloaded("too many requests are under way");
    }
    count(route, size, 1);
  }

  private synchronized void count(Route route, long size, int sign) {
    if (route.isStream()) {
      streams += sign;
    } else {
      requests += sign;
      bytes += sign * size;
    }
    notifyAll();
  }
}
