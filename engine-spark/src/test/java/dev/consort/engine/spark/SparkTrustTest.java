package dev.consort.engine.spark;

import dev.consort.project.trust.RandomTrustTest;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = LocalSpark.ALL, matches = "true")
class SparkTrustTest extends RandomTrustTest {
  @TempDir static Path warehouse;

  @Override
  protected String database() {
    return LocalSpark.url(warehouse);
  }
}
