package dev.consort.project.groups;

import dev.consort.engine.spark.LocalSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = LocalSpark.ALL, matches = "true")
class SparkKnownFaultsTest extends KnownFaultsTest {
  @TempDir static Path warehouse;

  @Override
  String database() {
    return LocalSpark.url(warehouse);
  }
}
