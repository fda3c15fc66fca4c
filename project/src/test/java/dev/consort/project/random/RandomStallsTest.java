package dev.consort.project.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Seeded histories with faults, on each engine. {@code -Dseeds=N} runs more. */
class RandomStallsTest {
  @TempDir Path scratch;

  private final Set<StallingHistory.Event> events = EnumSet.noneOf(StallingHistory.Event.class);

  @TestFactory
  Stream<DynamicTest> inMemory() {
    DynamicTest coverage =
        DynamicTest.dynamicTest(
            "they met every kind of event",
            () -> assertThat(events).containsExactly(StallingHistory.Event.values()));
    return Stream.concat(histories(12, "memory"), Stream.of(coverage));
  }

  @TestFactory
  Stream<DynamicTest> embedded() {
    return histories(1, "");
  }

  @TestFactory
  Stream<DynamicTest> onPostgres() {
    return histories(1, PostgresCluster.shared().url("postgres"));
  }

  private Stream<DynamicTest> histories(int count, String database) {
    return Seeds.tests(
        count,
        scratch,
        (seed, folder) -> new StallingHistory(seed, folder, database, events).run());
  }
}
