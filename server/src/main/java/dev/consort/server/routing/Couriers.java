package dev.consort.server.routing;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Empties queues into webhooks. A queue with unsent results has one courier, which posts the oldest
 * until it is taken, records that, and goes on to the next. Couriers take turns on one thread and
 * never wait on it, so a slow receiver costs the others nothing.
 */
final class Couriers implements AutoCloseable {
  /** Or one message could open a connection for each of 100,000 subscriptions. */
  private static final int REQUESTS_PER_RECEIVER = 128;

  private final RoutingCounts counts;
  private final RoutingStore store;
  private final WebhookClient client;
  private final RoutingLimits limits;
  private final Map<String, Courier> working = new ConcurrentHashMap<>();
  private final Map<String, Receiver> busy = new HashMap<>();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, Daemons.named("webhooks"), new ThreadPoolExecutor.DiscardPolicy());

  Couriers(RoutingStore store, WebhookClient client, RoutingLimits limits, RoutingCounts counts) {
    this.counts = counts;
    this.store = store;
    this.client = client;
    this.limits = limits;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** To be called after a result for this subscription is committed. */
  void wake(String id) {
    thread.execute(
        () -> {
          if (!working.containsKey(id)) {
            var courier = new Courier(id);
            working.put(id, courier);
            courier.attempt();
          }
        });
  }

  /** To be called after the subscription changes: its courier need wait no longer. */
  void retryNow(String id) {
    thread.execute(() -> Optional.ofNullable(working.get(id)).ifPresent(Courier::endPause));
    wake(id);
  }

  /** Why the last attempt failed, if it did. */
  Optional<String> trouble(String id) {
    return Optional.ofNullable(working.get(id)).map(courier -> courier.trouble);
  }

  /** A result that is on its way will be sent again after the next start. */
  @Override
  public void close() {
    Daemons.finish(thread);
  }

  /** One host and port: its requests under way, and the couriers who wait for one to end. */
  private static final class Receiver {
    final Set<Courier> line = new LinkedHashSet<>();
    int requests;
  }

  private void release(String origin, Receiver receiver) {
    receiver.requests--;
    while (receiver.requests < REQUESTS_PER_RECEIVER && !receiver.line.isEmpty()) {
      receiver.line.iterator().next().attempt();
    }
    if (receiver.requests == 0) {
      busy.remove(origin);
    }
  }

  private final class Courier {
    private final String id;
    private int failures;
    private @Nullable Future<?> pause;
    private @Nullable Receiver awaited;
    private volatile @Nullable String trouble;

    Courier(String id) {
      this.id = id;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is handled.
    void attempt() {
      pause = null;
      if (awaited != null) {
        awaited.line.remove(this);
        awaited = null;
      }
      try {
        // In this order, so that a result never goes to a URL that was replaced before it came.
        Optional<QueuedResult> next = store.read(sql -> Queues.firstUnsent(sql, id));
        Optional<Webhook> webhook = store.read(sql -> Subscriptions.webhook(sql, id));
        if (next.isEmpty() || webhook.isEmpty()) {
          working.remove(id);
          return;
        }
        String origin = webhook.get().toString();
        Receiver receiver = busy.computeIfAbsent(origin, unused -> new Receiver());
        if (receiver.requests == REQUESTS_PER_RECEIVER) {
          awaited = receiver;
          receiver.line.add(this);
          return;
        }
        deliver(next.get(), webhook.get())
            .exceptionally(failure -> Optional.of("the delivery could not be recorded"))
            .thenAcceptAsync(
                fault -> {
                  release(origin, receiver);
                  fault.ifPresentOrElse(this::backOff, this::goOn);
                },
                thread);
        receiver.requests++;
      } catch (RuntimeException | OutOfMemoryError failure) {
        backOff("the delivery could not be begun (" + failure.getClass().getSimpleName() + ")");
      }
    }

    private CompletableFuture<Optional<String>> deliver(QueuedResult result, Webhook webhook) {
      return client
          .post(webhook, result)
          .thenCompose(
              fault ->
                  fault.isPresent()
                      ? CompletableFuture.completedFuture(fault)
                      : store.writeSoon(sql -> Queues.markSent(sql, result)).thenApply(n -> fault));
    }

    private void goOn() {
      counts.sent().increment();
      failures = 0;
      trouble = null;
      attempt();
    }

    private void backOff(String fault) {
      counts.retried().increment();
      trouble = fault;
      long full = limits.pause(++failures).toMillis();
      // Spread out, or all that failed together would come back together.
      long wait = full - ThreadLocalRandom.current().nextLong(full / 4 + 1);
      pause = thread.schedule(this::attempt, wait, TimeUnit.MILLISECONDS);
    }

    void endPause() {
      failures = 0;
      if (pause != null) {
        pause.cancel(false);
        attempt();
      } else if (awaited != null) {
        attempt();
      }
    }
  }
}
