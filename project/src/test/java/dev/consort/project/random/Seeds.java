package dev.consort.project.random;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * One test per seed, each in a folder of its own. {@code -Dseeds} and {@code -DfirstSeed} choose
 * others.
 */
public final class Seeds {
  public interface Trial {
    void run(long seed, Path folder) throws Exception;
  }

  private Seeds() {}

  public static Stream<DynamicTest> tests(int count, Path scratch, Trial trial) {
    long first = Long.getLong("firstSeed", 0);
    return LongStream.range(first, first + Integer.getInteger("seeds", count))
        .mapToObj(
            seed ->
                DynamicTest.dynamicTest(
                    "seed " + seed,
                    () -> trial.run(seed, Files.createTempDirectory(scratch, "seed"))));
  }
}
