package dev.consort.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Server-sent events to one client, written by that request's own thread, so that a slow client
 * holds up nobody else. A producer only stores what is new and calls {@link #wake}:
 *
 * <pre>{@code
 * do {
 *   for (Entry entry : log.after(position)) stream.send(entry.id(), "entry", entry.json());
 * } while (stream.await());
 * }</pre>
 *
 * The response begins with the first {@link #send} or {@link #await}. Until then the handler may
 * still refuse the request.
 */
public final class EventStream {
  private static final int HEARTBEAT_SECONDS = 5;

  private final Context context;
  private final Semaphore woken = new Semaphore(0);
  private volatile boolean isOpen = true;
  private boolean hasBegun;
  private Runnable beforeWait = () -> {};

  /** Feeds a stream, which ends when this returns. */
  @FunctionalInterface
  public interface Source {
    void feed(Context context, EventStream stream) throws IOException;
  }

  /** Writes one JSON value. */
  @FunctionalInterface
  public interface JsonData {
    void write(JsonGenerator json) throws IOException;
  }

  EventStream(Context context) {
    this.context = context;
  }

  /** Where a client that comes back left off. */
  public @Nullable String lastEventId() {
    String id = context.header("Last-Event-ID");
    return id == null || id.isEmpty() ? null : id;
  }

  /** Sends one event. It is on its way by the next {@link #await}, if not before. */
  public void send(@Nullable String id, String event, String data) {
    StringBuilder text = new StringBuilder(heading(id, event));
    (data.isEmpty() ? " " : data)
        .lines()
        .forEach(line -> text.append("data: ").append(line).append('\n'));
    write(text.append('\n').toString(), false);
  }

  /** Sends an event whose data is JSON, of which no whole copy is made. */
  public void sendJson(@Nullable String id, String event, JsonData data) {
    write(heading(id, event) + "data: ", false);
    try (JsonGenerator json = Json.MAPPER.createGenerator(context.res().getOutputStream())) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
      if (isOpen) {
        data.write(json);
      }
    } catch (IOException clientGone) {
      isOpen = false;
    }
    write("\n\n", false);
  }

  /** Moves the client's position, with no event. */
  public void mark(String id) {
    write("id: " + id + "\n\n", false);
  }

  /** Lets a second producer send its events, on the stream's thread. */
  public void beforeEachWait(Runnable sending) {
    beforeWait = sending;
  }

  /** Waits for {@link #wake}, and returns false instead once the stream has ended. */
  public boolean await() {
    beforeWait.run();
    write("", true);
    try {
      while (isOpen && !woken.tryAcquire(HEARTBEAT_SECONDS, TimeUnit.SECONDS)) {
        // Only a write shows that the client has gone.
        write(":\n\n", true);
      }
    } catch (InterruptedException stopping) {
      isOpen = false;
    }
    woken.drainPermits();
    return isOpen;
  }

  /** Ends the current or the next {@link #await}. Any thread may call it, and it never blocks. */
  public void wake() {
    if (woken.availablePermits() == 0) {
      woken.release();
    }
  }

  /** False once the client has gone, the server is stopping or {@link #end} was called. */
  public boolean isOpen() {
    return isOpen;
  }

  /** Ends the stream, from any thread. */
  public void end() {
    isOpen = false;
    woken.release();
  }

  private static String heading(@Nullable String id, String event) {
    return "event: " + event + "\n" + (id == null ? "" : "id: " + id + "\n");
  }

  private void write(String text, boolean flush) {
    if (!hasBegun) {
      hasBegun = true;
      context.contentType("text/event-stream; charset=utf-8").header("X-Accel-Buffering", "no");
    }
    if (!isOpen) {
      return;
    }
    try {
      context.res().getOutputStream().write(text.getBytes(UTF_8));
      if (flush) {
        context.res().flushBuffer();
      }
    } catch (IOException clientGone) {
      isOpen = false;
    }
  }
}
