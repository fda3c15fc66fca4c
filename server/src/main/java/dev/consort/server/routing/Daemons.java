package dev.consort.server.routing;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Threads that do not keep the process alive. */
final class Daemons {
  private Daemons() {}

  static ThreadFactory named(String job) {
    return work -> {
      var thread = new Thread(work, "routing " + job);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Takes no more work, and waits for what was begun. */
  static void finish(ExecutorService threads) {
    threads.shutdown();
    try {
      threads.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
