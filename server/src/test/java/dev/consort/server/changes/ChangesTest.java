package dev.consort.server.changes;

import static dev.consort.server.changes.Notes.CHANGES;
import static dev.consort.server.changes.Notes.line;
import static dev.consort.server.changes.Notes.numbers;
import static dev.consort.server.changes.Notes.version;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.WriteOptions;
import dev.consort.server.Client;
import dev.consort.server.Client.Reply;
import dev.consort.server.Served;
import dev.consort.server.http.ServerLimits;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesTest {
  private static final Executor THREADS = work -> new Thread(work).start();

  @TempDir Path folder;

  @Test
  void aBadRequestNamesItsLineAndChangesNothing() {
    try (var served = new Served(folder, Notes.FILES)) {
      Client client = served.client();
      Reply missing = client.post(CHANGES, line(1, 2) + line(-1, 3));
      assertThat(missing.status()).isEqualTo(400);
      assertThat(missing.error()).startsWith("cannot delete note(3, \"x\")");
      assertThat(missing.json().at("/problems/0/line").asInt()).isEqualTo(2);
      String many =
          IntStream.range(0, 3000).mapToObj(n -> line(1, n)).collect(Collectors.joining());
      assertThat(client.post(CHANGES, many + "{").json().at("/problems/0/line").asInt())
          .isEqualTo(3001);
      assertThat(client.post(CHANGES, line(1, 2).replace("note", "nope")).error())
          .contains("unknown source");
      byte[] zipped = {0x1f, (byte) 0x8b, 8};
      assertThat(
              client
                  .send(client.request(CHANGES).POST(BodyPublishers.ofByteArray(zipped)))
                  .status())
          .isEqualTo(415);
      assertThat(version(client.post(CHANGES, ""))).isEqualTo(1);
      assertThat(version(client.post(CHANGES, many))).isEqualTo(2);
      assertThat(numbers(client, "even")).hasSize(1500);
    }
  }

  @Test
  void aRetryGetsTheFirstAnswer() {
    try (var served = new Served(folder, Notes.FILES)) {
      Reply first = served.client().post(CHANGES, line(1, 2), "Idempotency-Key", "a");
      served.client().post(CHANGES, line(1, 3)).ok();
      Reply again = served.client().post(CHANGES, line(1, 2), "Idempotency-Key", "a");
      assertThat(again.body()).isEqualTo(first.body());
      assertThat(again.headers().firstValue("Idempotent-Replayed")).contains("true");
      served.restart();
      Client client = served.client();
      assertThat(client.post(CHANGES, line(1, 2), "Idempotency-Key", "a").json().get("relations"))
          .isEqualTo(first.json().get("relations"));
      assertThat(client.post(CHANGES, line(1, 4), "Idempotency-Key", "a").status()).isEqualTo(422);
      assertThat(client.post(CHANGES, "", "Idempotency-Key", "k".repeat(256)).status())
          .isEqualTo(400);
      assertThat(numbers(client, "note")).containsExactly(2L, 3L);
    }
  }

  @Test
  void behindALongWriteChangesQueueUpToTheLimitAndReadsGoOn() {
    int most = 6;
    try (var served = new Served(folder, Notes.FILES, new ServerLimits(1000, most, 1))) {
      Client client = served.client();
      List<CompletableFuture<Reply>> replies = new ArrayList<>();
      served
          .project()
          .rehearse(
              WriteOptions.DEFAULT,
              statement -> {},
              (plan, snapshot) -> {
                IntStream.rangeClosed(0, most)
                    .mapToObj(n -> line(1, n))
                    .map(
                        body ->
                            CompletableFuture.supplyAsync(
                                () -> client.post(CHANGES, body), THREADS))
                    .forEach(replies::add);
                Reply refused =
                    (Reply)
                        CompletableFuture.anyOf(replies.toArray(CompletableFuture[]::new))
                            .orTimeout(1, TimeUnit.MINUTES)
                            .join();
                assertThat(refused.status()).isEqualTo(429);
                assertThat(refused.headers().firstValue("Retry-After")).isPresent();
                assertThat(numbers(client, "note")).isEmpty();
              });
      assertThat(replies.stream().filter(reply -> reply.join().status() == 200)).hasSize(most);
      assertThat(numbers(client, "note")).hasSize(most);
      assertThat(served.project().version()).as("they shared versions").isLessThan(1 + most);
    }
  }
}
