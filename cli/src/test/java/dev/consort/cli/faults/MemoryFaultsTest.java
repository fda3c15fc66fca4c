package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Strategy;
import dev.consort.cli.Run;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

/** {@code -DmemoryKills=N} kills the writer N times. */
@EnabledOnOs(LINUX)
class MemoryFaultsTest {
  private static final int BATCH = 50;
  private static final int WINDOW = 40;

  @TempDir Path project;
  @TempDir Path scratch;

  /** Writes without end, and prints each version once it has been told that it is committed. */
  static final class EndlessWriter {
    private EndlessWriter() {}

    public static void main(String[] arguments) {
      try (Project opened = Project.open(Path.of(arguments[0]))) {
        for (long version = opened.version() + 1; ; version++) {
          Stream<Change> changes = Stream.concat(batch(version, 1), batch(version - WINDOW, -1));
          System.out.println(
              opened.apply(changes, WriteOptions.of(Strategy.INCREMENTAL)).version());
        }
      }
    }

    /** Long new texts bring a checkpoint, or a collection of texts, every few dozen writes. */
    static Stream<Change> batch(long version, long weight) {
      return LongStream.range(0, version < 2 ? 0 : BATCH)
          .mapToObj(
              each ->
                  new Change(
                      "note",
                      weight,
                      List.of(version, each, (version + "/" + each + " ").repeat(150)),
                      Place.NOWHERE));
    }
  }

  @Test
  void aKilledWriterLosesNothingThatItAcknowledged() throws Exception {
    configure(
        """
        source note(version: int, place: int, remark: text).
        relation near(a: int, b: int).
        near(A, B) :- note(A, 0, _), note(B, _, _), B = A + 1.
        near(A, C) :- near(A, B), near(B, C), C < A + 5.
        """);
    Run.in(project, "sync").succeeded();
    Random random = new Random(Long.getLong("firstSeed", 0));
    int duringCheckpoints = 0;
    int kills = Integer.getInteger("memoryKills", 4);
    for (int kill = 0; kill < kills; kill++) {
      long acknowledged = killWriter(kill % 2 == 0, random);
      duringCheckpoints += isCheckpointing() ? 1 : 0;
      try (Project opened = Project.open(project, Settings.read(project));
          Snapshot snapshot = opened.snapshot()) {
        long version = snapshot.version();
        assertThat(version).isBetween(acknowledged, acknowledged + 1);
        assertThat(new HashSet<>(snapshot.rows("note")).equals(notesAt(version))).isTrue();
        assertThat(opened.verify((relation, change) -> {})).isTrue();
      }
    }
    System.out.println(kills + " kills, " + duringCheckpoints + " of them during a checkpoint");
  }

  private static Set<List<Object>> notesAt(long version) {
    return LongStream.rangeClosed(version - WINDOW + 1, version)
        .boxed()
        .flatMap(each -> EndlessWriter.batch(each, 1))
        .map(Change::row)
        .collect(Collectors.toSet());
  }

  /** Gives the last version that it printed. */
  private long killWriter(boolean awaitsCheckpoint, Random random) throws Exception {
    Path output = scratch.resolve("versions");
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                EndlessWriter.class.getName(),
                project.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      int lines = 1 + random.nextInt(10);
      while (writer.isAlive()
          && (Files.readAllLines(output).size() < lines
              || (awaitsCheckpoint && !isCheckpointing()))) {
        LockSupport.parkNanos(200_000);
      }
      LockSupport.parkNanos(random.nextInt(8_000_000));
      assertThat(writer.isAlive()).as(Files.readString(output)).isTrue();
    } finally {
      writer.destroyForcibly().waitFor();
    }
    String printed = Files.readString(output);
    return printed
        .substring(0, printed.lastIndexOf('\n'))
        .lines()
        .mapToLong(Long::parseLong)
        .max()
        .orElseThrow();
  }

  /** A generation is a checkpoint and a log, beside the lock. */
  private boolean isCheckpointing() {
    return project.resolve(".consort/memory").toFile().list().length > 3;
  }

  @Test
  void rowsThatDoNotFitAreRefusedAndCanBeMovedOut() throws Exception {
    configure(
        "source n(n: int, name: text). relation pair(a: int, b: int). pair(A, B) :- n(A, _), n(B, _), A < 9.");
    Run.in(project, "sync").succeeded();
    Files.write(
        scratch.resolve("n.csv"),
        Stream.concat(
                Stream.of("n,name"),
                IntStream.range(9, 400_009).mapToObj(n -> n + ",name of " + n + "x".repeat(100)))
            .toList());
    Run.in(project, "insert", "n", scratch.resolve("n.csv").toString()).succeeded();

    Child refused =
        new Child("48m", project, scratch, "insert", "n(1, \"a\")", "n(2, \"b\")", "n(3, \"c\")");
    assertThat(refused.exit()).isOne();
    assertThat(refused.output()).contains("do not fit in memory", "consort move embedded");

    Child moving = new Child("48m", project, scratch, "move", "embedded");
    assertThat(moving.exit()).as(moving.output()).isZero();
    String query = "SELECT min(n), count(DISTINCT name) FROM n";
    assertThat(Run.in(project, "--db", "embedded", "query", query, "--format", "csv").succeeded())
        .contains("9,400000");
  }

  @Test
  void damageToDerivedRowsLosesNothing() throws Exception {
    configure("source n(n: int). relation pair(a: int, b: int). pair(A, B) :- n(A), n(B).");
    Run.in(project, "sync").succeeded();
    Files.write(
        scratch.resolve("n.csv"),
        Stream.concat(Stream.of("n"), IntStream.range(0, 300).mapToObj(String::valueOf)).toList());
    Run.in(project, "insert", "n", scratch.resolve("n.csv").toString()).succeeded();
    Path checkpoint = project.resolve(".consort/memory/2.checkpoint");
    byte[] bytes = Files.readAllBytes(checkpoint);
    // The pairs and their index take all but the ends of the file.
    Arrays.fill(bytes, bytes.length / 20, bytes.length * 19 / 20, (byte) 0);
    Files.write(checkpoint, bytes);

    assertThat(Run.in(project, "verify").failed())
        .contains("2.checkpoint", "consort move embedded");
    Run.in(project, "move", "embedded").succeeded();
    assertThat(Run.in(project, "--db", "embedded", "show", "pair", "--json").succeeded())
        .hasLineCount(90_000);
  }

  private void configure(String program) throws IOException {
    Files.writeString(project.resolve("consort.toml"), "database = 'memory'");
    Files.writeString(project.resolve("main.dl"), program);
  }
}
