package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.consort.server.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of {@code docs/routing.md} with curl, on the ports of this test's servers. */
class RoutingPageTest {
  @Test
  void examplesPrintWhatThePageShows(@TempDir Path folder) throws Exception {
    assumeTrue(run("command -v curl", 1).contains("curl"), "curl is not installed");
    try (var receiver = new Receiver()) {
      String page =
          Files.readString(Path.of("../docs/routing.md"))
              .replace("localhost:9000", receiver.host());
      try (var served =
          new Served(folder, Map.of("consort.toml", blocks(page, "toml"), "a.dl", ""))) {
        String examples =
            blocks(page, "console")
                .replace("localhost:7411", served.server().address().getAuthority());
        List<String> steps = List.of(examples.substring(2).split("(?m)^\\$ ", -1));
        assertThat(steps).hasSizeGreaterThan(5);
        for (String step : steps.subList(1, steps.size())) {
          List<String> lines = step.lines().toList();
          String expected =
              Arrays.stream(String.join("\n", lines.subList(1, lines.size())).split("\\.{3}", -1))
                  .map(Pattern::quote)
                  .collect(Collectors.joining(".*"));
          assertThat(run(steps.get(0) + "exec " + lines.get(0), lines.size() - 1))
              .as(lines.get(0))
              .matches(expected);
        }

        served.client().post(Routed.MESSAGES, "<alert><area>Quay</area></alert>").ok();
        assertThat(receiver.next().json().get("result").asText()).isEqualTo("Quay");
        assertThat(served.reader().get("/api/metrics").body())
            .contains(
                Pattern.compile("consort_\\w+")
                    .matcher(page)
                    .results()
                    .map(name -> name.group() + " ")
                    .toList());
      }
    }
  }

  private static String blocks(String page, String language) {
    return Pattern.compile("(?ms)^```" + language + "[^\\n]*\\n(.*?)^```$")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  /** The first lines that a script prints, since a stream does not end. */
  private static String run(String script, int lines) throws IOException {
    var shell =
        new ProcessBuilder("sh", "-c", script).redirectError(ProcessBuilder.Redirect.DISCARD);
    shell.environment().putAll(Map.of("CONSORT_TOKEN", Served.TOKENS.full(), "no_proxy", "*"));
    Process process = shell.start();
    try {
      return process.inputReader(UTF_8).lines().limit(lines).collect(Collectors.joining("\n"));
    } finally {
      process.destroy();
    }
  }
}
