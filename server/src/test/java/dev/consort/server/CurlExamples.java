package dev.consort.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A page of the manual whose examples call a server. The first one sets the shell's variables. */
public record CurlExamples(String page) {
  /** Stands in a page for the random mark of an event's id, as the server first prints it. */
  private static final String PAGES_MARK = "5f0c9a1e77d2b843";

  private static final Pattern MARK = Pattern.compile("(?<=\\d-)\\p{XDigit}{16}");

  /** The text of all its code blocks in one language. */
  public String blocks(String language) {
    return Pattern.compile("(?ms)^```" + language + "[^\\n]*\\n(.*?)^```$")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  /** Runs them on the server's port, and looks for each metric that the page names. */
  public void check(Served served) throws IOException {
    assumeTrue(run("command -v curl", 1).contains("curl"), "curl is not installed");
    String examples =
        blocks("console").replace("localhost:7411", served.server().address().getAuthority());
    List<String> steps = List.of(examples.substring(2).split("(?m)^\\$ ", -1));
    assertThat(steps).hasSizeGreaterThan(5);
    String mark = PAGES_MARK;
    for (String step : steps.subList(1, steps.size())) {
      List<String> lines = step.replace(PAGES_MARK, mark).lines().toList();
      String expected =
          Arrays.stream(String.join("\n", lines.subList(1, lines.size())).split("\\.{3}", -1))
              .map(Pattern::quote)
              .collect(Collectors.joining(".*"));
      String printed = run(steps.get(0) + "exec " + lines.get(0), lines.size() - 1);
      if (expected.contains(PAGES_MARK)) {
        mark = MARK.matcher(printed).results().map(MatchResult::group).findFirst().orElse(mark);
      }
      assertThat(printed).as(lines.get(0)).matches(expected.replace(PAGES_MARK, mark));
    }
    assertThat(served.reader().get("/api/metrics").body().split("\\s", -1))
        .containsAll(
            Pattern.compile("consort_\\w+")
                .matcher(page)
                .results()
                .map(MatchResult::group)
                .toList());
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
