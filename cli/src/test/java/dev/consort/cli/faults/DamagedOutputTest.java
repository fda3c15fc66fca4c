package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Digests;
import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damage that random kills and fuzzing meet too seldom to guard against. */
class DamagedOutputTest {
  @TempDir Path project;

  @Test
  void anExportThatWasKilledBetweenTwoFilesIsRefusedUntilItIsRepeated() throws IOException {
    Files.writeString(project.resolve("main.dl"), "source a(n: int). source b(n: int).");
    Run.in(project, "sync").succeeded();
    Run.in(project, "export", "saved").succeeded();
    Files.createFile(project.resolve("saved/.consort-export-unfinished"));
    Files.createFile(project.resolve("saved/.b.jsonl.999999999.consort-draft"));
    assertThat(Run.in(project, "apply", "saved").failed()).contains("was cut off");

    Run.in(project, "export", "saved").succeeded();
    assertThat(project.resolve("saved").toFile().list()).containsOnly("a.jsonl", "b.jsonl");
  }

  @Test
  void aManifestWithAValueOfTheWrongShapeIsDamaged() throws IOException {
    Files.writeString(project.resolve("consort.toml"), "exchange = '.'");
    Files.writeString(project.resolve("main.dl"), "peer alice.");
    Path publication = Files.createDirectories(project.resolve("alice/000001"));
    for (String member : List.of("\"files\":1", "\"files\":[1]", "\"peer\":[]")) {
      String manifest = "{\"format\":1," + member + "}";
      Files.writeString(publication.resolve("manifest.json"), manifest);
      Files.writeString(publication.resolve("manifest.sha256"), Digests.of(manifest));
      assertThat(Run.in(project, "pull").failed()).contains("is not a manifest");
    }
  }
}
