package dev.consort.engine.spark;

import dev.consort.project.provenance.ProvenanceTest;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = LocalSpark.ALL, matches = "true")
class SparkProvenanceTest extends ProvenanceTest {
  @TempDir static Path warehouse;

  @Override
  protected String database() {
    return LocalSpark.url(warehouse);
  }
}
