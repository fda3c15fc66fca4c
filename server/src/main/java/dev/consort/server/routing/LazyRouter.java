package dev.consort.server.routing;

import dev.consort.server.http.Metrics;
import dev.consort.server.routing.Subscriptions.Total;
import java.nio.file.Files;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The router, opened when first wanted, so that a server with no subscriptions pays nothing. */
final class LazyRouter implements AutoCloseable {
  private final StoreFile file;
  private final List<String> hosts;
  private final RoutingLimits limits;
  private final RoutingCounts counts;
  private volatile @Nullable Router router;

  LazyRouter(StoreFile file, List<String> hosts, RoutingLimits limits, Metrics metrics) {
    this.limits = limits;
    this.file = file;
    this.hosts = hosts;
    counts = RoutingCounts.in(metrics);
    metrics.gauge("consort_broker_subscriptions", "Stored subscriptions.", figure(Router::size));
    metrics.gauge(
        "consort_broker_queue_bytes", "The size of all kept results.", total(Total.BYTES));
    metrics.gauge(
        "consort_webhook_unsent", "Results that wait for a webhook.", total(Total.UNSENT));
    metrics.gauge(
        "consort_webhook_missed",
        "Results that full queues dropped before their webhooks took them.",
        total(Total.MISSED));
    if (Files.exists(file.path())) {
      // Webhooks may have results waiting.
      get();
    }
  }

  synchronized Router get() {
    Router opened = router;
    if (opened == null) {
      opened = new Router(file, hosts, limits, counts);
      router = opened;
    }
    return opened;
  }

  @Override
  public synchronized void close() {
    if (router != null) {
      router.close();
    }
  }

  private LongSupplier total(Total total) {
    return figure(opened -> opened.total(total));
  }

  private LongSupplier figure(ToLongFunction<Router> figure) {
    return () -> {
      Router opened = router;
      return opened == null ? 0 : figure.applyAsLong(opened);
    };
  }
}
