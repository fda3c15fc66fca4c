package dev.consort.project.random;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded histories on the embedded database. Another engine's test overrides the URL. {@code
 * -Dseeds=N} runs more, and {@code -DfirstSeed=N} others.
 */
public class RandomHistoriesTest {
  protected String database() {
    return "";
  }

  protected int seeds() {
    return 12;
  }

  @TestFactory
  Stream<DynamicTest> agreeWithTheNaiveEvaluator(@TempDir Path scratch) {
    return Seeds.tests(seeds(), scratch, (seed, folder) -> History.run(seed, folder, database()));
  }
}
