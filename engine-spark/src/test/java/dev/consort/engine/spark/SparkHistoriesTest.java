package dev.consort.engine.spark;

import dev.consort.project.random.RandomHistoriesTest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SparkHistoriesTest extends RandomHistoriesTest {
  @TempDir static Path warehouse;

  @Override
  protected String database() {
    return LocalSpark.url(warehouse);
  }

  @Override
  protected int seeds() {
    return LocalSpark.runsAll() ? super.seeds() : 2;
  }
}
