package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.server.Client;
import dev.consort.server.Events;
import dev.consort.server.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a server's process while messages pour in. {@code -Drouting.kills=N} does it more often.
 */
class KilledServerTest {
  private static final int KILLS = Integer.getInteger("routing.kills", 2);
  private static final int SENDERS = 6;

  @TempDir Path folder;
  @TempDir Path temporary;
  private final Map<Long, String> acknowledged = new ConcurrentSkipListMap<>();
  private final Semaphore acknowledgements = new Semaphore(0);
  private final ExecutorService threads = Executors.newFixedThreadPool(SENDERS);
  private ServerProcess process;

  @AfterEach
  void kill() {
    process.close();
  }

  @AfterEach
  void stopSending() {
    threads.shutdownNow();
  }

  @Test
  void everyAcknowledgedMessageIsDeliveredInOrder() throws Exception {
    var random = new Random(1);
    try (var receiver = new Receiver()) {
      Files.writeString(
          folder.resolve("consort.toml"), "webhook_hosts = '" + receiver.host() + "'");
      Client client = start();
      Routed.put(client, "all", "string(/m)", receiver.url()).ok();
      List<Sender> senders = IntStream.range(0, SENDERS).mapToObj(Sender::new).toList();
      for (int kill = 0; kill < KILLS; kill++) {
        Client target = client;
        acknowledgements.drainPermits();
        List<Future<?>> load = new ArrayList<>();
        senders.forEach(sender -> load.add(threads.submit(() -> sender.sendUntilCutOff(target))));
        assertThat(acknowledgements.tryAcquire(50 + random.nextInt(100), 2, TimeUnit.MINUTES))
            .isTrue();
        kill();
        for (Future<?> sending : load) {
          sending.get();
        }
        client = start();
      }
      for (Sender sender : senders) {
        sender.send(client);
      }

      // Each sender has repeated its unanswered message, so every number is accounted for.
      List<String> expected = new ArrayList<>();
      acknowledged.values().forEach(text -> expected.add(expected.size() + 1 + " " + text));
      assertThat(acknowledged.values()).doesNotHaveDuplicates();
      try (Events results = client.events(Routed.SUBSCRIPTIONS + "/all/results")) {
        expected.forEach(each -> assertThat(describe(results.next().json())).isEqualTo(each));
      }
      int repeats = 0;
      for (int i = 0; i < expected.size(); i++) {
        String received = describe(receiver.next().json());
        for (; i > 0 && received.equals(expected.get(i - 1)); repeats++) {
          received = describe(receiver.next().json());
        }
        assertThat(received).isEqualTo(expected.get(i));
      }
      assertThat(repeats).isLessThanOrEqualTo(KILLS);
    }
  }

  private final class Sender {
    private final int name;
    private int sent;

    Sender(int name) {
      this.name = name;
    }

    void send(Client client) {
      String text = name + "." + sent;
      JsonNode receipt =
          client.post(Routed.MESSAGES, "<m>" + text + "</m>", "Idempotency-Key", text).ok().json();
      assertThat(acknowledged.put(receipt.get("message").asLong(), text)).isNull();
      acknowledgements.release();
      sent++;
    }

    void sendUntilCutOff(Client client) {
      assertThatThrownBy(
              () -> {
                while (true) {
                  send(client);
                }
              })
          .isInstanceOf(UncheckedIOException.class);
    }
  }

  private Client start() throws IOException {
    process = new ServerProcess(folder, temporary);
    return process.client();
  }

  private static String describe(JsonNode result) {
    return result.get("message") + " " + result.get("result").asText();
  }
}
