package dev.consort.project.random;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random histories of the rules that are rewritten before any engine sees them. */
class RandomRewritesTest {
  @TestFactory
  Stream<DynamicTest> alternativesAndLists(@TempDir Path scratch) {
    return Seeds.tests(
        4,
        scratch,
        (seed, folder) ->
            History.run(seed, folder, "memory", random -> random.hasAlternatives = true));
  }

  @TestFactory
  Stream<DynamicTest> ranges(@TempDir Path scratch) {
    return Seeds.tests(
        4,
        scratch,
        (seed, folder) -> History.run(seed, folder, "memory", random -> random.hasRanges = true));
  }

  @TestFactory
  Stream<DynamicTest> aggregatesInHeads(@TempDir Path scratch) {
    return Seeds.tests(
        4,
        scratch,
        (seed, folder) ->
            History.run(seed, folder, "memory", random -> random.hasAggregates = true));
  }
}
