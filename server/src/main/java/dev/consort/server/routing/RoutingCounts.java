package dev.consort.server.routing;

import dev.consort.server.http.Metrics;
import java.util.concurrent.atomic.LongAdder;

/** What has been routed since the server started. */
record RoutingCounts(
    LongAdder messages, LongAdder results, LongAdder failures, LongAdder sent, LongAdder retried) {
  static RoutingCounts in(Metrics metrics) {
    return new RoutingCounts(
        metrics.counter("consort_broker_messages_total", "Messages acknowledged."),
        metrics.counter("consort_broker_results_total", "Results queued."),
        metrics.counter("consort_broker_failures_total", "Subscriptions that failed on a message."),
        metrics.counter("consort_webhook_deliveries_total", "Results that webhooks took."),
        metrics.counter("consort_webhook_failures_total", "Attempts that will be repeated."));
  }
}
