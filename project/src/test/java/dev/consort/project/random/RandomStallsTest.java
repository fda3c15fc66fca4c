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
    return histories(12, 22, "memory", StallingHistory.Event.values());
  }

  @TestFactory
  Stream<DynamicTest> embedded() {
    return histories(
        1, 10, "", StallingHistory.Event.STALLED, StallingHistory.Event.CAUGHT_UP_AFTER_A_RESTART);
  }

  @TestFactory
  Stream<DynamicTest> onPostgres() {
    String url = PostgresCluster.shared().url("postgres");
    return histories(
        1, 10, url, StallingHistory.Event.STALLED, StallingHistory.Event.CAUGHT_UP_AFTER_A_RESTART);
  }

  private Stream<DynamicTest> histories(
      int count, int steps, String database, StallingHistory.Event... expected) {
    Stream<DynamicTest> histories =
        Seeds.tests(
            count,
            scratch,
            (seed, folder) -> new StallingHistory(seed, folder, database, events).run(steps));
    DynamicTest coverage =
        DynamicTest.dynamicTest("they met the faults", () -> assertThat(events).contains(expected));
    return Stream.concat(histories, Stream.of(coverage));
  }
}
