package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.formats.output.DocumentsAsText;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The routes behind their guard, on a port. */
public final class Listener implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int LAST_WRITES_SECONDS = 2;
  private static final int SPARE_THREADS = 32;

  private final Routes routes;
  private final RequestGuard guard;
  private final Departures departures = new Departures();
  private final Admission admission;
  private final Errors errors;
  private final LongAdder requests;
  private final LongAdder refusals;
  private final GracefulHandler responses = new GracefulHandler();
  private final Javalin javalin;
  private final URI address;

  /** With TLS, it takes no other connections. */
  public Listener(
      String host, int port, @Nullable SSLContext tls, Routes routes, RequestGuard guard) {
    this.routes = routes;
    this.guard = guard;
    admission = new Admission(routes.limits(), departures);
    errors = new Errors(routes.failures());
    requests = routes.metrics().counter("consort_requests_total", "HTTP requests received.");
    refusals = routes.metrics().counter("consort_request_errors_total", "Those that failed.");
    javalin =
        Javalin.create(
            config -> {
              configure(config);
              if (tls != null) {
                config.jetty.addConnector((server, http) -> secure(server, http, tls, host, port));
              }
            });
    try {
      javalin.start(host, port);
    } catch (JavalinException failure) {
      departures.close();
      throw cannotListen(host + ":" + port, failure).exception();
    }
    String name = host.contains(":") ? "[" + host + "]" : host;
    address =
        URI.create((tls == null ? "http://" : "https://") + name + ":" + javalin.port() + "/");
  }

  public URI address() {
    return address;
  }

  @Override
  public void close() {
    routes.endStreams();
    try {
      admission.drain(PATIENCE);
      // A response is written only after its handler has returned.
      responses.shutdown().get(LAST_WRITES_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException unread) {
      // A client that has stopped reading is cut off.
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
    javalin.stop();
    departures.close();
  }

  private void configure(JavalinConfig config) {
    ServerLimits limits = routes.limits();
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.jetty.threadPool =
        new QueuedThreadPool(2 * limits.requests() + limits.streams() + SPARE_THREADS, 4);
    config.jetty.modifyServletContextHandler(servlets -> servlets.insertHandler(responses));
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.routes.before(
        context -> {
          requests.increment();
          guard.screen(context);
        });
    for (Route route : routes.all()) {
      config.routes.addHttpHandler(route.method(), route.path(), context -> run(route, context));
    }
    config.routes.exception(Exception.class, this::fail);
    config.routes.exception(HttpResponseException.class, this::fail);
  }

  /** Javalin opens no plain port beside a connector that it is given. */
  private static Connector secure(
      Server server, HttpConfiguration http, SSLContext tls, String host, int port) {
    var keys = new SslContextFactory.Server();
    keys.setSslContext(tls);
    // The guard decides which names the server answers to.
    http.addCustomizer(new SecureRequestCustomizer(false));
    var connector = new ServerConnector(server, keys, new HttpConnectionFactory(http));
    connector.setHost(host);
    connector.setPort(port);
    return connector;
  }

  private void run(Route route, Context context) throws Exception {
    guard.admit(context, route.access());
    boolean onlyReads = route.access() == Access.READ && !route.isStream();
    try (var unused = new DocumentsAsText(onlyReads && Json.wantsDocumentsAsText(context))) {
      admission.run(route, context);
    } catch (StackOverflowError | OutOfMemoryError | LinkageError failure) {
      fail(failure, context);
    }
  }

  private void fail(Throwable failure, Context context) {
    refusals.increment();
    errors.answer(failure, context);
  }

  private static Problem cannotListen(String where, Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason = cause.getMessage() == null ? "no such address" : cause.getMessage();
    return Problem.of(Category.SETTINGS, "cannot listen on " + where + ": " + reason)
        .withHelp("choose another port with `--port`, or any free one with `--port 0`");
  }
}
