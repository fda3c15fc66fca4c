package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.server.Client;
import dev.consort.server.Client.Reply;
import dev.consort.server.Events;
import dev.consort.server.Served;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.Json;
import dev.consort.server.http.Listener;
import dev.consort.server.http.RequestGuard;
import dev.consort.server.http.Routes;
import dev.consort.server.http.ServerLimits;
import dev.consort.server.routing.RoutingLimits.Fill;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The routing endpoints alone, with no project behind them and with limits of a test's choosing.
 */
final class Routed implements AutoCloseable {
  static final String SUBSCRIPTIONS = "/api/broker/subscriptions";
  static final String MESSAGES = "/api/broker/messages";
  static final RoutingLimits QUICK = limits(1000, 1 << 20, Duration.ofMinutes(5));

  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final Routes routes = new Routes(ServerLimits.DEFAULT, failures::add);
  private final RoutingEndpoints endpoints;
  private final Listener listener;

  Routed(Path folder, String... hosts) {
    this(folder, QUICK, hosts);
  }

  Routed(Path folder, RoutingLimits limits, String... hosts) {
    endpoints = new RoutingEndpoints(folder, List.of(hosts), limits);
    endpoints.register(routes);
    listener =
        new Listener(
            ServerOptions.LOOPBACK, 0, null, routes, new RequestGuard(Served.TOKENS, List.of()));
  }

  /** Five subscriptions, three keys, and pauses from 10 to 80 ms. */
  static RoutingLimits limits(int results, int bytes, Duration timeout) {
    return limits(new Fill(results, bytes), RoutingLimits.DEFAULT.allQueues(), timeout);
  }

  static RoutingLimits limits(Fill queue, Fill all, Duration timeout) {
    return new RoutingLimits(
        5, queue, all, 1 << 20, 3, timeout, Duration.ofMillis(10), Duration.ofMillis(80));
  }

  static Reply put(Client client, String id, String query, String webhook) {
    String body = Json.object().put("query", query).put("webhook", webhook).toString();
    return client.send("PUT", SUBSCRIPTIONS + "/" + id, body);
  }

  Client client() {
    return new Client(listener.address(), Served.TOKENS.full());
  }

  Client reader() {
    return client().withToken(Served.TOKENS.readOnly());
  }

  Reply put(String id, String query, String webhook) {
    return put(client(), id, query, webhook);
  }

  /** With further members, as JSON in single quotes. */
  Reply put(String id, String query, String webhook, String more) {
    ObjectNode body = (ObjectNode) Client.parse("{" + more.replace('\'', '"') + "}");
    return client()
        .send(
            "PUT",
            SUBSCRIPTIONS + "/" + id,
            body.put("query", query).put("webhook", webhook).toString());
  }

  /** The ids of a subscription's first kept results. */
  List<String> ids(String id, int count) throws IOException {
    try (Events results = results(id)) {
      return Stream.generate(results::next).limit(count).map(Events.Event::id).toList();
    }
  }

  Reply publish(String xml, String... headers) {
    return client().post(MESSAGES, xml, headers);
  }

  /** Publishes {@code <n>first</n>} and so on. */
  void publish(int first, int last) {
    for (int n = first; n <= last; n++) {
      publish("<n>" + n + "</n>").ok();
    }
  }

  Events results(String id, String... headers) {
    return reader().events(SUBSCRIPTIONS + "/" + id + "/results", headers);
  }

  JsonNode state(String id) {
    return reader().get(SUBSCRIPTIONS + "/" + id).ok().json();
  }

  JsonNode awaitWebhook(String id, Predicate<JsonNode> reached) throws InterruptedException {
    Instant deadline = Instant.now().plusSeconds(120);
    while (true) {
      JsonNode webhook = state(id).get("webhook");
      if (reached.test(webhook)) {
        return webhook;
      }
      assertThat(Instant.now()).as(webhook.toString()).isBefore(deadline);
      Thread.sleep(10);
    }
  }

  JsonNode awaitSent(String id) throws InterruptedException {
    return awaitWebhook(id, webhook -> webhook.get("unsent").asInt() == 0 && !webhook.has("error"));
  }

  String awaitError(String id) throws InterruptedException {
    return awaitWebhook(id, webhook -> webhook.has("error")).get("error").asText();
  }

  String metrics() {
    return routes.metrics().text();
  }

  @Override
  public void close() {
    listener.close();
    endpoints.close();
    assertThat(failures).as("faults of the server").isEmpty();
  }
}
