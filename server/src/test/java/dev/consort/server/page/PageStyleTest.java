package dev.consort.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.testing.Programs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PageStyleTest {
  @Test
  void theFormatterAndTheLinterAcceptThePagesCode() throws Exception {
    Path npx = Programs.require("install Node.js", "npx");
    Process biome =
        new ProcessBuilder(
                npx.toString(), "--yes", "@biomejs/biome@2.6.12", "ci", "--error-on-warnings")
            .redirectErrorStream(true)
            .start();
    String said = new String(biome.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(biome.waitFor()).as(said).isZero();
    assertThat(said).containsPattern("Checked [1-9][0-9]+ files");
  }
}
