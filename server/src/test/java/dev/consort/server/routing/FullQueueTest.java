package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.server.Client.Reply;
import dev.consort.server.Events;
import dev.consort.server.routing.RoutingLimits.Fill;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A full queue drops its oldest results, and tells exactly those who had not received them. It
 * refuses the message rather than drop what a webhook is owed.
 */
class FullQueueTest {
  private static final Duration PATIENT = Duration.ofMinutes(5);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"3, 1000", "1000, 24"})
  void everyAcknowledgedResultReachesAWebhookThatWasDown(int results, int bytes) throws Exception {
    try (var down = new Receiver();
        var server = new Routed(folder, Routed.limits(results, bytes, PATIENT), down.host())) {
      down.answer(Receiver.status(500));
      server.put("all", "/*", null).ok();
      server.put("pager", "/n", down.url()).ok();
      server.publish(1, 3);
      Reply refused = server.publish("<n>4</n>", "Idempotency-Key", "4");
      assertThat(refused.status()).isEqualTo(429);
      assertThat(refused.error()).isEqualTo("the queue of subscription `pager` is full");
      assertThat(server.ids("all", 1).get(0)).startsWith("1-");
      assertThat(server.publish("<other/>").json().get("message").asInt()).isEqualTo(4);

      down.answer(Receiver.status(204));
      server.awaitSent("pager");
      server.publish("<n>4</n>", "Idempotency-Key", "4").ok();
      assertThat(server.awaitSent("pager").get("missed").asInt()).isZero();
      assertThat(down.requests.stream().map(request -> position(request.json())).distinct())
          .containsExactly("1", "2", "3", "5");
    }
  }

  @ParameterizedTest
  @CsvSource({"5, 1000", "1000, 40"})
  void theQueuesTogetherLoseTheirOldestResultsButNoneThatIsOwed(int results, int bytes)
      throws Exception {
    RoutingLimits five = Routed.limits(new Fill(1000, 1000), new Fill(results, bytes), PATIENT);
    try (var down = new Receiver();
        var server = new Routed(folder, five, down.host())) {
      down.answer(Receiver.status(500));
      server.put("pager", "/n", down.url()).ok();
      server.put("a", "/a", null).ok();
      server.put("b", "/b", null).ok();
      "naabbb".chars().forEach(name -> server.publish("<%c>0</%1$c>".formatted(name)).ok());
      assertThat(kept(server, "pager", "a", "b")).containsExactly(1, 1, 3);
      server.publish(7, 9);
      server.publish(0, 0);
      assertThat(kept(server, "pager", "a", "b")).containsExactly(5, 0, 0);
      assertThat(server.publish("<a>0</a>").error())
          .isEqualTo(
              "the queues together are full, and the largest is that of subscription `pager`");
      server.publish("<unwanted/>").ok();

      server.client().send("DELETE", Routed.SUBSCRIPTIONS + "/pager", "").ok();
      server.publish("<a>0</a>").ok();
      try (Events a = server.results("a")) {
        assertThat(position(a.next().json())).isEqualTo("12{\"after\":0,\"through\":3}");
      }
    }
  }

  @Test
  void aWebhookThatAllowsDroppingIsToldOfWhatItMissed() throws Exception {
    var release = new CountDownLatch(1);
    try (var slow = new Receiver();
        var server = new Routed(folder, Routed.limits(3, 1000, PATIENT), slow.host())) {
      slow.answer(
          exchange -> {
            release.await();
            exchange.sendResponseHeaders(204, -1);
          });
      server.put("slow", "/n", slow.url(), "'when_full': 'drop'").ok();
      server.publish(1, 1);
      assertThat(slow.next().message()).isEqualTo(1);
      server.publish(2, 10);
      assertThat(server.state("slow").at("/webhook/unsent").asInt()).isEqualTo(3);

      release.countDown();
      assertThat(server.awaitSent("slow").get("missed").asInt()).isEqualTo(6);
      assertThat(slow.requests)
          .map(request -> position(request.json()))
          .containsExactly("8{\"after\":1,\"through\":7}", "9", "10");

      server.publish(11, 11);
      assertThat(server.awaitSent("slow").get("missed").asInt()).isEqualTo(6);
      assertThat(server.metrics()).contains("consort_webhook_missed 6\n");
    }
  }

  @Test
  void aStreamIsToldOfWhatItMissedAlsoAfterARestart() throws Exception {
    RoutingLimits threeResults = Routed.limits(1000, 3 * "<n>1</n>".length(), PATIENT);
    List<String> ids;
    try (var server = new Routed(folder, threeResults)) {
      server.put("all", "/n", null).ok();
      server.publish(1, 7);
      ids = server.ids("all", 2);
      server.publish(8, 9);
    }
    try (var server = new Routed(folder, threeResults);
        Events behind = server.results("all", "Last-Event-ID", ids.get(0));
        Events justInTime = server.results("all", "Last-Event-ID", ids.get(1))) {
      assertThat(position(behind.next().json())).isEqualTo("7{\"after\":5,\"through\":6}");
      assertThat(position(behind.next().json())).isEqualTo("8");
      assertThat(position(justInTime.next().json())).isEqualTo("7");

      server.publish("<n>" + "larger than the whole queue".repeat(2) + "</n>").ok();
      assertThat(position(behind.next().json())).isEqualTo("9");
      assertThat(position(behind.next().json())).isEqualTo("10");
      assertThat(server.state("all").get("kept").asInt()).isEqualTo(1);
    }
  }

  @Test
  void aStreamThatIsNotReadHoldsUpNoOtherAndTheFileStaysSmall() throws Exception {
    int messages = 60;
    try (var server = new Routed(folder, Routed.limits(2, 8 << 20, PATIENT))) {
      server.put("all", "/n", null).ok();
      try (Events stalled = server.results("all");
          Events prompt = server.results("all")) {
        for (int n = 1; n <= messages; n++) {
          server.publish("<n>" + "x".repeat(500_000) + "</n>").ok();
          assertThat(position(prompt.next().json())).isEqualTo("" + n);
        }
        long reached = 0;
        while (reached < messages) {
          JsonNode result = stalled.next().json();
          assertThat(result.at("/gap/after").asLong(reached)).isEqualTo(reached);
          reached = result.at("/gap/through").asLong(reached) + 1;
          assertThat(result.get("message").asLong()).isEqualTo(reached);
        }
      }
    }
    assertThat(Files.size(StoreFile.of(folder).path())).isLessThan(3_000_000);
  }

  private static List<Integer> kept(Routed server, String... ids) {
    return Stream.of(ids).map(id -> server.state(id).get("kept").asInt()).toList();
  }

  private static String position(JsonNode result) {
    return result.get("message").toString() + result.path("gap");
  }
}
