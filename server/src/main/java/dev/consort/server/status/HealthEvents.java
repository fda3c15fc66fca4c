package dev.consort.server.status;

import dev.consort.project.Health;
import dev.consort.project.status.HealthWatch;
import dev.consort.server.http.EventStream;
import dev.consort.server.http.Json;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds an event {@code status} to a stream: at its start, and whenever the health changes. */
public final class HealthEvents {
  private final HealthWatch watch;
  private final EventStream stream;
  private @Nullable Health sent;

  private HealthEvents(HealthWatch watch, EventStream stream) {
    this.watch = watch;
    this.stream = stream;
  }

  /** Does so while {@code feeding} sends the stream's other events. */
  public static void beside(HealthWatch watch, EventStream stream, Runnable feeding) {
    stream.beforeEachWait(new HealthEvents(watch, stream)::sendIfChanged);
    Consumer<Health> waking = health -> stream.wake();
    watch.listen(waking);
    try {
      feeding.run();
    } finally {
      watch.stopListening(waking);
    }
  }

  private void sendIfChanged() {
    Health now = watch.now();
    if (!now.equals(sent)) {
      sent = now;
      stream.send(null, "status", Json.object().put("status", now.word()).toString());
    }
  }
}
