package dev.consort.engine.spark;

import dev.consort.project.views.ViewsTest;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = LocalSpark.ALL, matches = "true")
class SparkViewsTest extends ViewsTest {
  @TempDir Path warehouse;

  @Override
  protected String databaseUrl() {
    return LocalSpark.url(warehouse);
  }
}
