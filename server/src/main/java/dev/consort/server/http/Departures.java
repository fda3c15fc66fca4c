package dev.consort.server.http;

import dev.consort.algebra.errors.Cancellation;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/**
 * Stops the work of a request whose client has closed its connection. Jetty does not read from a
 * connection while a handler runs, so it would notice only once the answer is written.
 */
final class Departures implements AutoCloseable {
  private static final long PERIOD_MILLIS = 200;

  private final Map<Cancellation, SocketChannel> working = new ConcurrentHashMap<>();
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "departures"));

  @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
  Departures() {
    clock.scheduleWithFixedDelay(this::look, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Runs a handler for a request whose body has been read. */
  void watching(Context context, Handler handler) throws Exception {
    Object socket =
        ServletContextRequest.getServletContextRequest(context.req())
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint()
            .getTransport();
    Cancellation cancellation = new Cancellation();
    working.put(cancellation, (SocketChannel) socket);
    try (var unused = cancellation.bind()) {
      handler.handle(context);
    } finally {
      working.remove(cancellation);
    }
  }

  @Override
  public void close() {
    clock.shutdown();
  }

  private void look() {
    working.forEach(
        (cancellation, socket) -> {
          if (hasEnded(socket)) {
            cancellation.abandon();
          }
        });
  }

  /** A socket that is ready with nothing to read has ended. Reading could eat the next request. */
  private static boolean hasEnded(SocketChannel socket) {
    try (Selector selector = Selector.open()) {
      socket.register(selector, SelectionKey.OP_READ);
      return selector.selectNow() > 0 && socket.socket().getInputStream().available() == 0;
    } catch (IOException | IllegalStateException unknown) {
      return !socket.isOpen();
    }
  }
}
