package dev.consort.server.routing;

import dev.consort.server.http.EventId;
import dev.consort.server.http.EventStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Event streams that follow queues. Each reads the store at its own pace, on its own thread. */
final class Streams {
  private static final int BATCH = 256;

  private final RoutingStore store;

  /** Each list is replaced whole, so it can be read without a lock. */
  private final Map<String, List<EventStream>> open = new ConcurrentHashMap<>();

  Streams(RoutingStore store) {
    this.store = store;
  }

  /** Sends the results after a message, and then each new one, until the stream ends. */
  void follow(String id, EventId after, EventStream stream) {
    open.merge(id, List.of(stream), Streams::both);
    try {
      check(id, after);
      long position = after.number();
      do {
        position = catchUp(id, position, stream);
      } while (stream.await());
    } finally {
      open.computeIfPresent(
          id,
          (same, all) ->
              all.size() == 1 ? null : all.stream().filter(other -> other != stream).toList());
    }
  }

  void wake(String id) {
    open.getOrDefault(id, List.of()).forEach(EventStream::wake);
  }

  void end(String id) {
    open.getOrDefault(id, List.of()).forEach(EventStream::end);
  }

  private void check(String id, EventId after) {
    if (store.read(sql -> Subscriptions.find(sql, id)).isEmpty()) {
      throw Subscriptions.unknown(id);
    }
    store.read(sql -> MessageNumbers.require(sql, after));
  }

  /** Gives the position reached. */
  private long catchUp(String id, long from, EventStream stream) {
    long position = from;
    while (stream.isOpen()) {
      long after = position;
      List<QueuedResult> results = store.read(sql -> Queues.after(sql, id, after, BATCH));
      if (results.isEmpty()) {
        break;
      }
      for (QueuedResult result : results) {
        stream.send(result.message().toString(), "result", result.json());
        position = result.message().number();
      }
    }
    return position;
  }

  private static List<EventStream> both(List<EventStream> first, List<EventStream> second) {
    List<EventStream> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
