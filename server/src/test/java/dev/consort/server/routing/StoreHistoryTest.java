package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores that an earlier release wrote, that were rebuilt, or that came back from a backup. */
class StoreHistoryTest {
  private static final String RESULTS = Routed.SUBSCRIPTIONS + "/all/results";

  @TempDir Path folder;

  /** The file is from commit f11375d, whose webhook took the first of three results. */
  @Test
  void aStoreOfFormatOneOpensWhole() throws Exception {
    Path file = StoreFile.of(folder).path();
    Files.createDirectories(file.getParent());
    Files.copy(Path.of(getClass().getResource("/released/routing-1.sqlite").toURI()), file);
    try (var store = new RoutingStore(StoreFile.of(folder))) {
      assertThat(store.read(sql -> Subscriptions.webhook(sql, "pager")).orElseThrow().withSecrets())
          .isEqualTo("http://ann:pw@127.0.0.1:41513/page?key=1");
    }
    // The stored URL's port is not listed, so nothing is sent there.
    try (var receiver = new Receiver();
        var server = new Routed(folder, receiver.host())) {
      assertThat(server.metrics()).contains("queue_bytes 47\n", "consort_webhook_unsent 2\n");
      assertThat(server.state("sum").get("last_failure").asText()).startsWith("message 3: ");
      assertThat(server.publish("<n>2</n>", "Idempotency-Key", "two").body())
          .isEqualTo("{\"message\":2,\"results\":3,\"failed\":0}");
      server.publish(4, 4);
      try (Events resumed = server.results("all", "Last-Event-ID", "2")) {
        assertThat(resumed.next().json().get("result").asText()).isEqualTo("<n>é &amp; x</n>");
        assertThat(resumed.next().id()).startsWith("4-");
      }
      server.put("pager", "string(/n)", receiver.url()).ok();
      server.awaitSent("pager");
      assertThat(receiver.requests).map(Receiver.Request::message).containsExactly(2L, 3L, 4L);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIdFromALostHistoryIsRefusedOnceItsNumberComesAgain(boolean restores) throws Exception {
    Path file = StoreFile.of(folder).path();
    route(1, 1);
    byte[] backup = Files.readAllBytes(file);
    List<String> lost = route(2, 2);
    if (restores) {
      Files.write(file, backup);
    } else {
      Files.delete(file);
    }
    List<String> ids = route(restores ? 2 : 1, 3);

    try (var server = new Routed(folder)) {
      for (String id : List.of(lost.get(1), "2")) {
        assertThat(server.reader().get(RESULTS, "Last-Event-ID", id).status()).isEqualTo(410);
      }
      assertThat(ids.get(0).equals(lost.get(0))).isEqualTo(restores);
      try (Events resumed = server.results("all", "Last-Event-ID", ids.get(0))) {
        assertThat(resumed.next().id()).isEqualTo(ids.get(1));
      }
    }
  }

  private List<String> route(int first, int last) throws IOException {
    try (var server = new Routed(folder)) {
      server.put("all", "/n", null).ok();
      server.publish(first, last);
      return server.ids("all", last);
    }
  }
}
