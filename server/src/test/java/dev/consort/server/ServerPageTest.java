package dev.consort.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of {@code docs/server.md}. */
class ServerPageTest {
  @Test
  void examplesPrintWhatThePageShows(@TempDir Path folder) throws IOException {
    var examples = new CurlExamples(Files.readString(Path.of("../docs/server.md")));
    try (var served = new Served(folder, Map.of("main.dl", examples.blocks("datalog")))) {
      examples.check(served);
    }
  }
}
