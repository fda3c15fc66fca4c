package dev.consort.server.routing;

import static dev.consort.server.routing.Routed.SUBSCRIPTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.Client.Reply;
import dev.consort.server.routing.Receiver.Request;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhooksTest {
  @TempDir Path folder;
  @AutoClose final Receiver receiver = new Receiver();
  @AutoClose final Receiver other = new Receiver();

  WebhooksTest() throws IOException {}

  @Test
  void repeatsAResultAfterLongerPausesUntilItIsTaken() throws Exception {
    receiver.answer(Receiver.status(503));
    try (var server = new Routed(folder, receiver.host())) {
      server.put("all", "/n", receiver.url()).ok();
      server.publish(1, 20);
      Request first = receiver.next();
      assertThat(first.body())
          .isEqualTo("{\"message\":1,\"subscription\":\"all\",\"result\":\"<n>1</n>\"}");
      for (int leastMillis : new int[] {7, 15, 30, 60}) {
        Request again = receiver.next();
        assertThat(again.body()).isEqualTo(first.body());
        assertThat(again.nanoTime() - first.nanoTime()).isGreaterThan(leastMillis * 1_000_000L);
        first = again;
      }
      assertThat(server.awaitError("all")).isEqualTo("the receiver answered 503");
      assertThat(server.metrics()).contains("consort_webhook_unsent 20\n");

      receiver.answer(Receiver.status(200));
      server.awaitSent("all");
      assertThat(receiver.requests.stream().map(Request::message).dropWhile(n -> n == 1))
          .containsExactlyElementsOf(LongStream.rangeClosed(2, 20).boxed().toList());
    }
    receiver.requests.clear();
    try (var server = new Routed(folder, receiver.host())) {
      server.publish(21, 21);
      assertThat(receiver.next().message()).isEqualTo(21);
    }
  }

  @Test
  void pausesDoubleUpToAMinute() {
    assertThat(IntStream.of(1, 2, 8, 9, 1000).mapToObj(RoutingLimits.DEFAULT::pause))
        .map(Duration::toMillis)
        .containsExactly(250L, 500L, 32_000L, 60_000L, 60_000L);
  }

  @Test
  void silentAndDeadReceiversHoldUpNoOther() throws Exception {
    other.answer(Receiver.NEVER);
    try (var notListening = new Socket();
        var server = new Routed(folder, "127.0.0.1")) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.put("dead", "/n", "http://127.0.0.1:" + notListening.getLocalPort()).ok();
      server.put("silent", "/n", other.url()).ok();
      server.put("well", "/n", receiver.url()).ok();
      server.publish(1, 30);
      server.awaitSent("well");
      assertThat(receiver.requests).hasSize(30);
      assertThat(other.next().message()).isEqualTo(1);
      assertThat(other.requests).isEmpty();
      assertThat(server.awaitError("dead")).isEqualTo("the receiver cannot be reached");

      receiver.requests.clear();
      server.put("dead", "/n", receiver.url()).ok();
      server.awaitSent("dead");
      assertThat(receiver.requests).hasSize(30);
    }
  }

  @Test
  void oneReceiverGetsOnlySoManyRequestsAtOnce() throws Exception {
    var released = new CountDownLatch(1);
    other.answer(
        exchange -> {
          released.await();
          exchange.sendResponseHeaders(204, -1);
        });
    Duration minute = Duration.ofMinutes(1);
    var many =
        new RoutingLimits(
            200,
            Routed.QUICK.queue(),
            Routed.QUICK.allQueues(),
            1 << 20,
            3,
            minute,
            minute,
            minute);
    List<String> ids = IntStream.range(0, 130).mapToObj(n -> "s" + n).toList();
    try (var server = new Routed(folder, many, "127.0.0.1")) {
      ids.forEach(id -> server.put(id, "/n", other.url()).ok());
      server.publish(1, 1);
      List<String> waiting = new ArrayList<>(ids);
      while (waiting.size() > 2) {
        waiting.remove(other.next().json().get("subscription").asText());
      }
      server.put(waiting.get(0), "/n", receiver.url()).ok();
      server.awaitSent(waiting.get(0));
      assertThat(other.requests).isEmpty();

      released.countDown();
      assertThat(other.next().json().get("subscription").asText()).isEqualTo(waiting.get(1));
    }
  }

  @Test
  void waitsForNoAnswerAndNoBodyForEver() throws Exception {
    receiver.answer(Receiver.NEVER);
    var impatient = Routed.limits(10, 1000, Duration.ofMillis(200));
    try (var server = new Routed(folder, impatient, receiver.host())) {
      server.put("all", "/n", receiver.url()).ok();
      server.publish(1, 1);
      assertThat(server.awaitError("all")).isEqualTo("the receiver did not answer within 200 ms");
      receiver.answer(
          exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            Receiver.NEVER.give(exchange);
          });
      server.awaitSent("all");
    }
  }

  @Test
  void hangsUpOnAnEndlessAnswer() throws Exception {
    receiver.answer(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(new byte[4096]);
          }
        });
    try (var server = new Routed(folder, receiver.host())) {
      server.put("all", "/n", receiver.url()).ok();
      server.publish(1, 2);
      server.awaitSent("all");
      assertThat(receiver.requests).map(Request::message).containsExactly(1L, 2L);
    }
  }

  @Test
  void followsNoRedirectEvenToAListedHost() throws Exception {
    receiver.answer(
        exchange -> {
          exchange.getResponseHeaders().add("Location", other.url());
          exchange.sendResponseHeaders(307, -1);
        });
    try (var server = new Routed(folder, receiver.host(), other.host())) {
      server.put("all", "/n", receiver.url()).ok();
      server.publish(1, 1);
      assertThat(server.awaitError("all")).contains("307, and redirects are not followed");
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void refusesAnUnlistedHostAtRegistration() {
    try (var server = new Routed(folder, receiver.host())) {
      for (String url :
          List.of(
              other.url(),
              "http://" + receiver.host() + "@" + other.host() + "/",
              other.url() + "#@" + receiver.host())) {
        assertThat(server.put("all", "/n", url).error())
            .isEqualTo("consort.toml does not allow webhooks to " + other.host());
      }
      assertThat(server.put("all", "/n", "ftp://" + receiver.host()).error()).contains("http://");
      assertThat(server.put("all", "/n", "http:///a").error()).contains("no valid host");
      assertThat(server.publish("<n/>").json().get("results").asInt()).isZero();
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void holdsResultsWhileTheirHostIsNoLongerListed() throws Exception {
    try (var server = new Routed(folder, receiver.host())) {
      server.put("all", "/n", receiver.url()).ok();
    }
    try (var server = new Routed(folder, other.host())) {
      server.publish(1, 1);
      assertThat(server.awaitError("all")).contains("does not allow webhooks");
      assertThat(receiver.requests).isEmpty();
    }
    var relisted = new Routed(folder, receiver.host());
    try (relisted) {
      assertThat(receiver.next().message()).isEqualTo(1);
    }
  }

  @Test
  void theSecretsInAUrlReachItsReceiverAlone() throws Exception {
    String url = "http://ann:s3cret@" + receiver.host() + "/s3cret?key=s3cret";
    receiver.answer(Receiver.status(500));
    try (var server = new Routed(folder, receiver.host())) {
      Reply accepted = server.put("all", "/n", url).ok();
      server.publish(1, 1);
      Request request = receiver.next();
      assertThat(request.target()).isEqualTo("/s3cret?key=s3cret");
      assertThat(request.authorization()).isEqualTo("Basic YW5uOnMzY3JldA==");
      server.awaitError("all");
      assertThat(
              List.of(
                  accepted.body(),
                  server.reader().get(SUBSCRIPTIONS).body(),
                  server.client().get(SUBSCRIPTIONS + "/all").body(),
                  server.put("all", "/n", url + " ^").body(),
                  server.put("all", "/n", url.replace(receiver.host(), other.host())).body(),
                  server.metrics()))
          .noneMatch(shown -> shown.contains("s3cret"));
      assertThat(server.state("all").at("/webhook/origin").asText())
          .isEqualTo("http://" + receiver.host());
    }
  }
}
