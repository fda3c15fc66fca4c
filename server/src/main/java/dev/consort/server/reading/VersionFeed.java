package dev.consort.server.reading;

import dev.consort.project.Project;
import dev.consort.server.http.EventStream;
import dev.consort.server.http.Json;
import io.javalin.http.Context;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Streams the number of the latest version, for clients that then ask for what they show. It looks
 * and does not listen, so it costs writes nothing and also sees those of other processes.
 */
final class VersionFeed implements EventStream.Source, AutoCloseable {
  private static final long PERIOD_MILLIS = 200;

  private final Project project;
  private final Set<EventStream> streams = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private volatile long seen;

  @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
  VersionFeed(Project project) {
    this.project = project;
    clock.scheduleWithFixedDelay(this::look, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void feed(Context context, EventStream stream) {
    streams.add(stream);
    try {
      long sent = -1;
      do {
        long version = version();
        if (version != sent) {
          stream.send(null, "version", Json.object().put("version", version).toString());
          sent = version;
        }
      } while (stream.await());
    } finally {
      streams.remove(stream);
    }
  }

  @Override
  public void close() {
    clock.shutdown();
    try {
      clock.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }

  /** One at a time, since all streams wake together and each look takes a connection. */
  private synchronized long version() {
    return project.version();
  }

  private void look() {
    long before = seen;
    try {
      seen = streams.isEmpty() ? -1 : version();
    } catch (RuntimeException failure) {
      // Each stream then meets the failure itself, and reports it.
      seen = -1;
    }
    if (seen != before) {
      streams.forEach(EventStream::wake);
    }
  }
}
