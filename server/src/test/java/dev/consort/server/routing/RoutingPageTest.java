package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.CurlExamples;
import dev.consort.server.Served;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of {@code docs/routing.md} with curl, on the ports of this test's servers. */
class RoutingPageTest {
  @Test
  void examplesPrintWhatThePageShows(@TempDir Path folder) throws Exception {
    try (var receiver = new Receiver()) {
      var examples =
          new CurlExamples(
              Files.readString(Path.of("../docs/routing.md"))
                  .replace("localhost:9000", receiver.host()));
      try (var served =
          new Served(folder, Map.of("consort.toml", examples.blocks("toml"), "a.dl", ""))) {
        examples.check(served);
        served.client().post(Routed.MESSAGES, "<alert><area>Quay</area></alert>").ok();
        assertThat(receiver.next().json().get("result").asText()).isEqualTo("Quay");
      }
    }
  }
}
