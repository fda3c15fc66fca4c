package dev.consort.cli.serving;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Turns SIGTERM and Ctrl-C into a request to stop, and holds the process until that is done. */
final class Termination {
  private final CountDownLatch requested = new CountDownLatch(1);
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();
  private final Thread hook =
      new Thread(
          () -> {
            requested.countDown();
            // The process would otherwise end with the signal's number, as if it had failed.
            Runtime.getRuntime().halt(exit.join());
          });

  /** Returns on a signal, or if this thread is interrupted. */
  void await(Runnable whenListening) {
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      whenListening.run();
      requested.await();
    } catch (InterruptedException stop) {
      // So a server that runs inside another program is stopped.
    }
  }

  void done(int code) {
    exit.complete(code);
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException running) {
      // The hook ends the process.
    }
  }
}
