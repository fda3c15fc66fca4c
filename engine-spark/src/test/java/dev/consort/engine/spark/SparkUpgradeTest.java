package dev.consort.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.folder.Settings;
import dev.consort.testing.Archives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** A warehouse of format 1, with a view that its release compiled wrongly. */
class SparkUpgradeTest {
  /** Iceberg stores whole paths, so the archive opens only where it was written. */
  private static final Path HOME = Path.of("/tmp/consort-miscompiled");

  @Test
  void aSyncMendsTheViewAndKeepsTheRows() throws IOException {
    if (Files.exists(HOME)) {
      PathUtils.deleteDirectory(HOME);
    }
    Path folder = Files.createDirectories(HOME.resolve("project"));
    Archives.unpack(Path.of("../cli/src/test/resources/released/miscompiled/spark.zip"), folder);

    try (Project project =
        Project.open(
            folder, Settings.DEFAULT.with(LocalSpark.url(folder.resolve(".consort/lake")), null))) {
      try (Snapshot before = project.snapshot()) {
        assertThatThrownBy(() -> before.rows("tags")).hasMessageContaining("a sync is due");
      }
      project.sync();
      try (Snapshot after = project.snapshot()) {
        assertThat(after.rows("tags")).containsExactly(List.of("abc", 2L));
        assertThat(after.rows("note")).hasToString("[[1, first], [2, null]]");
        assertThat(after.log()).hasSize(4);
      }
    } finally {
      PathUtils.deleteDirectory(HOME);
    }
  }
}
