package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.server.Events;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A full queue drops its oldest results, and tells exactly those who had not received them. */
class FullQueueTest {
  private static final Duration PATIENT = Duration.ofMinutes(5);

  @TempDir Path folder;

  @Test
  void aWebhookIsToldOfWhatItMissed() throws Exception {
    var release = new CountDownLatch(1);
    try (var slow = new Receiver();
        var server = new Routed(folder, Routed.limits(3, 1000, PATIENT), slow.host())) {
      slow.answer(
          exchange -> {
            release.await();
            exchange.sendResponseHeaders(204, -1);
          });
      server.put("slow", "/n", slow.url()).ok();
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
    try (var server = new Routed(folder, threeResults)) {
      server.put("all", "/n", null).ok();
      server.publish(1, 9);
    }
    try (var server = new Routed(folder, threeResults);
        Events behind = server.results("all", "Last-Event-ID", "5");
        Events justInTime = server.results("all", "Last-Event-ID", "6")) {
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

  private static String position(JsonNode result) {
    return result.get("message").toString() + result.path("gap");
  }
}
