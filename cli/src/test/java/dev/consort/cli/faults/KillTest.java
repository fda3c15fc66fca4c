package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.consort.cli.faults.Child.Progress;
import dev.consort.cli.faults.Site.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Ends writes at random moments, by SIGKILL and, one time in four, by SIGINT. {@code -Dkills=N}
 * does so N times to every write on each engine, and {@code -DfirstSeed} picks other moments.
 */
@EnabledOnOs(OS.LINUX)
class KillTest {
  private static final Map<Engine, Write> FEW =
      Map.of(
          Engine.EMBEDDED,
          Write.REJECT,
          Engine.MEMORY,
          Write.SYNC_EDIT,
          Engine.POSTGRES,
          Write.PUBLISH);
  private static final Map<String, Integer> TALLY = new TreeMap<>();

  @TempDir Path scratch;
  private final Map<Engine, Site> originals = new EnumMap<>(Engine.class);

  @TestFactory
  List<DynamicTest> aKilledWriteLeavesTheOldStateOrTheNew() {
    Integer kills = Integer.getInteger("kills");
    List<DynamicTest> tests = new ArrayList<>();
    for (Engine engine : Engine.values()) {
      for (Write write : kills == null ? List.of(FEW.get(engine)) : List.of(Write.values())) {
        tests.add(
            dynamicTest(
                engine + " " + write, () -> kill(engine, write, kills == null ? 1 : kills)));
      }
    }
    return tests;
  }

  @AfterAll
  static void report() {
    TALLY.forEach((outcome, count) -> System.out.println(outcome + ": " + count));
  }

  private void kill(Engine engine, Write write, int times) throws Exception {
    if (!originals.containsKey(engine)) {
      originals.put(engine, Site.original(scratch.resolve(engine.name()), engine));
    }
    Outcomes outcomes;
    Progress whole;
    try (Site site = originals.get(engine).copyFor(write, scratch.resolve("copy"))) {
      Map<String, Object> before = site.state(scratch);
      Child child = start(site);
      whole = child.await(progress -> false);
      assertThat(child.exit()).as(child.output()).isZero();
      outcomes = new Outcomes(before, site.state(scratch));
    }
    var random = new Random(Long.getLong("firstSeed", 0) + write.name().hashCode());
    for (int time = 0; time < times; time++) {
      try (Site site = originals.get(engine).copyFor(write, scratch.resolve("copy"))) {
        Child child = start(site);
        awaitMoment(child, whole, time % 2 == 0, random);
        boolean interrupts = time % 8 == 1 || time % 8 == 6;
        if (interrupts) {
          child.interrupt();
        } else {
          child.kill();
        }
        int exit = child.exit();
        assertThat(exit).as(child.output()).isIn(0, interrupts ? 130 : 137);
        assertThat(child.output()).doesNotContain("error", "Exception");
        boolean isNew = outcomes.tookEffect(site, scratch);
        assertThat(isNew || exit != 0).as("a success has taken effect").isTrue();
        String outcome = exit == 0 ? "ended first" : isNew ? "new" : "old";
        TALLY.merge(engine + (interrupts ? " SIGINT " : " SIGKILL ") + outcome, 1, Integer::sum);
      }
    }
  }

  /**
   * The first half of a command's time goes to starting Java. Its writes, to files and to the
   * server, crowd around the commit, where a moment picked by time would seldom fall.
   */
  private static void awaitMoment(Child child, Progress whole, boolean byWrites, Random random) {
    double share = random.nextDouble();
    if (byWrites) {
      long writes = whole.writes() - (long) (share * share * Math.min(whole.writes(), 100)) - 1;
      child.await(progress -> progress.writes() >= Math.max(1, writes));
    } else {
      child.await(progress -> progress.cpuMillis() >= whole.cpuMillis() * (1 + share) / 2);
    }
  }

  private Child start(Site site) throws Exception {
    // A killed process leaves its copy of DuckDB's library.
    try (Stream<Path> files = Files.list(scratch)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.delete(file);
      }
    }
    return new Child(site.project(), scratch, site.write().arguments());
  }
}
