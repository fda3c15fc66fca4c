package dev.consort.engine.spark;

import dev.consort.project.edits.RandomEditsTest;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = LocalSpark.ALL, matches = "true")
class SparkEditsTest extends RandomEditsTest {
  @TempDir static Path warehouse;

  @Override
  protected String database() {
    return LocalSpark.url(warehouse);
  }
}
