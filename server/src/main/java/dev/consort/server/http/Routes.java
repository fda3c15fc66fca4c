package dev.consort.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Where the groups of endpoints register. A handler runs only once the guard has let its request
 * in, and may throw a {@link Refusal} or a {@code ConsortException}.
 */
public final class Routes {
  private final ServerLimits limits;
  private final Consumer<Throwable> failures;
  private final List<Route> routes = new ArrayList<>();
  private final ObjectNode description = Json.object();
  private final Metrics metrics = new Metrics();
  private final Set<EventStream> streams = ConcurrentHashMap.newKeySet();
  private volatile boolean isStopping;

  public Routes(ServerLimits limits, Consumer<Throwable> failures) {
    this.limits = limits;
    this.failures = failures;
    metrics.gauge("consort_event_streams", "Event streams that are open.", streams::size);
  }

  public void get(String path, Access access, Handler handler) {
    routes.add(new Route(HandlerType.GET, path, access, false, handler));
  }

  public void post(String path, Access access, Handler handler) {
    routes.add(new Route(HandlerType.POST, path, access, false, handler));
  }

  public void put(String path, Access access, Handler handler) {
    routes.add(new Route(HandlerType.PUT, path, access, false, handler));
  }

  public void delete(String path, Access access, Handler handler) {
    routes.add(new Route(HandlerType.DELETE, path, access, false, handler));
  }

  /** A GET that answers with server-sent events. */
  public void events(String path, Access access, EventStream.Source source) {
    routes.add(new Route(HandlerType.GET, path, access, true, context -> feed(context, source)));
  }

  /**
   * Merges the resource {@code dev/consort/server/openapi/GROUP.json} into the OpenAPI document. It
   * holds the group's {@code paths} and {@code components}, and must describe each of its routes
   * below {@code /api}.
   */
  public void describe(String group) {
    String name = "/dev/consort/server/openapi/" + group + ".json";
    try (InputStream part = Objects.requireNonNull(Routes.class.getResourceAsStream(name), name)) {
      Json.MAPPER.readerForUpdating(description).readTree(part);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public JsonNode description() {
    return description;
  }

  public Metrics metrics() {
    return metrics;
  }

  public ServerLimits limits() {
    return limits;
  }

  /** Where to report what goes wrong outside any request. */
  public Consumer<Throwable> failures() {
    return failures;
  }

  public List<Route> all() {
    return List.copyOf(routes);
  }

  void endStreams() {
    isStopping = true;
    streams.forEach(EventStream::end);
  }

  private void feed(Context context, EventStream.Source source) throws IOException {
    EventStream stream = new EventStream(context);
    streams.add(stream);
    try {
      if (isStopping) {
        stream.end();
      }
      source.feed(context, stream);
    } finally {
      streams.remove(stream);
    }
  }
}
