package dev.consort.project.random;

import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random histories of recursions with {@code min} and {@code max}, on each engine. */
class RandomExtremesTest {
  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> inMemory() {
    return histories(8, "memory");
  }

  @TestFactory
  Stream<DynamicTest> embedded() {
    return histories(1, "");
  }

  @TestFactory
  Stream<DynamicTest> onPostgres() {
    return histories(1, PostgresCluster.shared().url("postgres"));
  }

  private Stream<DynamicTest> histories(int seeds, String database) {
    return Seeds.tests(
        seeds,
        scratch,
        (seed, folder) -> History.ofPrograms(seed, folder, database, RandomExtremes::new));
  }
}
