package dev.consort.project.random;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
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
    long first = Long.getLong("firstSeed", 0);
    return LongStream.range(first, first + Integer.getInteger("seeds", seeds()))
        .mapToObj(
            seed ->
                DynamicTest.dynamicTest(
                    "seed " + seed,
                    () ->
                        History.run(seed, Files.createTempDirectory(scratch, "seed"), database())));
  }
}
