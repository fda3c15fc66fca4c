package dev.consort.project.random;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random histories of rules with {@code ;} and {@code in (…)}, which no engine ever sees. */
class RandomAlternativesTest {
  @TestFactory
  Stream<DynamicTest> agreeWithTheNaiveEvaluator(@TempDir Path scratch) {
    return Seeds.tests(6, scratch, (seed, folder) -> History.run(seed, folder, "memory", true));
  }
}
