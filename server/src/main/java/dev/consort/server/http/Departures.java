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
import org.eclipse.jetty.io.EndPoint;

/**
 * Stops the work of a request whose client has closed its connection. Jetty does not read from a
 * connection while a handler runs, so it would notice only once the answer is written.
 */
final class Departures implements AutoCloseable {
  private static final long PERIOD_MILLIS = 200;

  /** TLS ends with an alert or two, which take less room than any request with a token does. */
  private static final int TLS_FAREWELL_BYTES = 80;

  /** A client's socket, and the most bytes that it sends as it leaves. */
  private record Watched(SocketChannel socket, int farewell) {}

  private final Map<Cancellation, Watched> working = new ConcurrentHashMap<>();
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "departures"));

  @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
  Departures() {
    clock.scheduleWithFixedDelay(this::look, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Runs a handler for a request whose body has been read. */
  void watching(Context context, Handler handler) throws Exception {
    EndPoint end =
        ServletContextRequest.getServletContextRequest(context.req())
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint();
    Cancellation cancellation = new Cancellation();
    working.put(
        cancellation,
        end instanceof EndPoint.Wrapper secure
            ? new Watched((SocketChannel) secure.unwrap().getTransport(), TLS_FAREWELL_BYTES)
            : new Watched((SocketChannel) end.getTransport(), 0));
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
        (cancellation, client) -> {
          if (hasEnded(client.socket(), client.farewell())) {
            cancellation.abandon();
          }
        });
  }

  /** A socket that is ready with nothing to read has ended. Reading could eat the next request. */
  private static boolean hasEnded(SocketChannel socket, int farewell) {
    try (Selector selector = Selector.open()) {
      socket.register(selector, SelectionKey.OP_READ);
      return selector.selectNow() > 0 && socket.socket().getInputStream().available() <= farewell;
    } catch (IOException | IllegalStateException unknown) {
      return !socket.isOpen();
    }
  }
}
