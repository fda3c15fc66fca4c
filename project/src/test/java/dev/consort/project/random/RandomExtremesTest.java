package dev.consort.project.random;

import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random histories of recursions with {@code min} and {@code max}, on each engine. */
class RandomExtremesTest {
  @TestFactory
  Stream<DynamicTest> inMemory(@TempDir Path scratch) {
    return histories(24, scratch, "memory");
  }

  @TestFactory
  Stream<DynamicTest> embedded(@TempDir Path scratch) {
    return histories(1, scratch, "");
  }

  @TestFactory
  Stream<DynamicTest> onPostgres(@TempDir Path scratch) {
    return histories(1, scratch, PostgresCluster.shared().url("postgres"));
  }

  private static Stream<DynamicTest> histories(int seeds, Path scratch, String database) {
    return Seeds.tests(
        seeds,
        scratch,
        (seed, folder) -> History.ofPrograms(seed, folder, database, RandomExtremes::new));
  }
}
