package dev.consort.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergedJarTest {
  @TempDir Path folder;

  @Test
  void itGivesWhatTheClassPathGave() throws IOException {
    Path first =
        jar(
            "first.jar",
            Map.of(
                "META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMulti-Release: true\n",
                "META-INF/MAKER.SF", "signed",
                "META-INF/services/a.Service", "a.First",
                "META-INF/versions/11/a/varies", "for 11",
                "META-INF/versions/999/a/varies", "for 999",
                "a/varies", "for 8",
                "a/shared", "first"));
    Path second =
        jar("second.jar", Map.of("META-INF/services/a.Service", "a.Second", "a/shared", "second"));
    Path merged = folder.resolve("merged.jar");
    try (var jar = new MergedJar(merged, Map.of())) {
      MergedJar.read(first, jar::add);
      MergedJar.read(second, jar::add);
    }

    Map<String, String> files = new HashMap<>();
    MergedJar.read(merged, (name, content) -> files.put(name, new String(content, UTF_8).strip()));
    assertThat(files)
        .isEqualTo(
            Map.of(
                "META-INF/MANIFEST.MF", "Manifest-Version: 1.0",
                "META-INF/services/a.Service", "a.First\na.Second",
                "a/varies", "for 11",
                "a/shared", "first"));
  }

  private Path jar(String name, Map<String, String> files) throws IOException {
    Path path = folder.resolve(name);
    try (var zip = new ZipOutputStream(Files.newOutputStream(path))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return path;
  }
}
