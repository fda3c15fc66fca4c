package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.Served;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuringSyncTest {
  @Test
  void routesWhileASyncWaitsForItsSource(@TempDir Path folder) throws Exception {
    var routed = new CountDownLatch(1);
    try (var source = new Receiver();
        var hook = new Receiver();
        var served =
            new Served(
                folder,
                Map.of("a.dl", "", "consort.toml", "webhook_hosts = '" + hook.host() + "'"))) {
      source.answer(
          exchange -> {
            routed.await();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("n\n1\n".getBytes(UTF_8));
          });
      served.write("a.dl", "source slow(n: int) from \"" + source.url() + "slow.csv\".");
      var sync = CompletableFuture.runAsync(served.project()::sync);
      try {
        source.next();
        Routed.put(served.client(), "all", "/n", hook.url()).ok();
        served.client().post(Routed.MESSAGES, "<n/>").ok();
        assertThat(hook.next().message()).isEqualTo(1);
        assertThat(sync).isNotDone();
      } finally {
        routed.countDown();
        sync.get();
      }
    }
  }
}
