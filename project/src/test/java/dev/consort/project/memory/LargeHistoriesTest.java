package dev.consort.project.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.random.Seeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Histories over enough rows to fill many pages, keep groups in order and share work between
 * threads. After each step the rows are those that the embedded database recomputes.
 */
class LargeHistoriesTest {
  private static final String RULES =
      """
      source edge(child: int, parent: int).
      source score(node: int, kind: text, points: int).
      relation above(node: int, top: int).
      above(C, P) :- edge(C, P).
      above(C, T) :- above(C, P), edge(P, T).
      relation reached(kind: text, top: int).
      reached(K, T) :- score(N, K, _), above(N, T), !edge(N, T).
      relation banned(node: int).
      banned(N) :- score(N, "banned", _).
      assert empty banned.
      """;

  private static final String VIEWS =
      """
      CREATE VIEW extremes AS
        SELECT kind, min(points) AS low, max(points) FILTER (WHERE node %% 2 = 0) AS high,
               percentile_disc(0.9) WITHIN GROUP (ORDER BY points DESC) AS tenth, count(*) AS n
        FROM score WHERE node %% 7 <> %1$d GROUP BY ROLLUP (kind);
      CREATE VIEW best AS
        SELECT * FROM (SELECT kind, node, points,
                              rank() OVER (PARTITION BY kind ORDER BY points DESC) AS place
                       FROM score WHERE node %% 7 <> %1$d) ranked WHERE place <= 3;
      CREATE VIEW second_page AS SELECT node, points FROM score ORDER BY points, node LIMIT 5 OFFSET 5;
      CREATE VIEW by_initial AS
        SELECT upper(left(kind, 2)) AS initial, count(DISTINCT parent) AS parents
        FROM score JOIN edge ON node + 1 = child GROUP BY 1;
      """;

  private static final int NODES = 5000;

  @TestFactory
  Stream<DynamicTest> memoryAgreesWithTheEmbeddedDatabase(@TempDir Path scratch) {
    return Seeds.tests(1, scratch, (seed, folder) -> new Course(seed, folder).run());
  }

  private static final class Course {
    private final Random random;
    private final Path memoryFolder;
    private final Path oracleFolder;
    private final List<Change> present = new ArrayList<>();
    private final List<Change> unseen = new ArrayList<>();
    private Project memory;

    Course(long seed, Path folder) throws IOException {
      random = new Random(seed);
      memoryFolder = Files.createDirectory(folder.resolve("memory"));
      oracleFolder = Files.createDirectory(folder.resolve("oracle"));
    }

    void run() throws IOException {
      memory = Project.open(memoryFolder, Ledger.IN_MEMORY);
      try (Project oracle = Project.open(oracleFolder, Settings.DEFAULT)) {
        edit(0, oracle);
        write(insertions(4 * NODES), Strategy.RECOMPUTE);
        for (int round = 0; round < 4; round++) {
          IntStream.range(0, 25).forEach(step -> step());
          oracle.apply(unseen.stream(), WriteOptions.of(Strategy.RECOMPUTE));
          unseen.clear();
          if (round == 1) {
            edit(1, oracle);
            edit(0, oracle);
          } else if (round == 2) {
            memory.close();
            memory = Project.open(memoryFolder, Ledger.IN_MEMORY);
          }
          compare(oracle);
        }
      } finally {
        memory.close();
      }
    }

    private void edit(int leftOut, Project oracle) throws IOException {
      for (Project project : List.of(memory, oracle)) {
        Files.writeString(project.folder().resolve("main.dl"), RULES);
        Files.writeString(project.folder().resolve("views.sql"), VIEWS.formatted(leftOut));
        project.sync(project == memory ? Ledger.INCREMENTAL : WriteOptions.of(Strategy.RECOMPUTE));
      }
    }

    private void step() {
      int size = random.nextInt(12) == 0 ? 1500 : 1 + random.nextInt(20);
      if (random.nextInt(8) == 0) {
        Stream<Change> doomed =
            Stream.concat(
                present.stream().limit(size).map(Course::deleting),
                Stream.of(Change.insert("score", 1L, "banned", Long.MAX_VALUE)));
        assertThatThrownBy(() -> memory.apply(doomed, Ledger.INCREMENTAL))
            .hasMessageContaining("banned");
      }
      List<Change> changes = new ArrayList<>();
      for (int each = 0; each < size; each++) {
        changes.add(
            deleting(present.remove(each < 2 ? extreme(each) : random.nextInt(present.size()))));
      }
      changes.addAll(insertions(size));
      write(changes, random.nextInt(25) == 0 ? Strategy.RECOMPUTE : Strategy.INCREMENTAL);
    }

    /** The position of the lowest score, or of the highest. */
    private int extreme(int highest) {
      Comparator<Integer> byPoints =
          Comparator.comparing(at -> (Long) present.get(at).row().get(2));
      return IntStream.range(0, present.size())
          .filter(at -> present.get(at).relation().equals("score"))
          .boxed()
          .min(highest == 0 ? byPoints : byPoints.reversed())
          .orElseThrow();
    }

    private static Change deleting(Change insertion) {
      return Change.delete(insertion.relation(), insertion.row().toArray());
    }

    private List<Change> insertions(int count) {
      List<Change> changes = new ArrayList<>();
      for (int each = 0; each < count; each++) {
        long node = 1L + random.nextInt(NODES);
        // The lowest integers are those that need an entry in the dictionary.
        long points =
            random.nextInt(50) == 0 ? Long.MIN_VALUE + random.nextInt(9) : random.nextInt(3000);
        changes.add(
            each % 2 == 0
                ? Change.insert("edge", node, node / 3 + random.nextInt(2))
                : Change.insert("score", node, "k" + random.nextInt(12), points));
      }
      present.addAll(changes);
      return changes;
    }

    private void write(List<Change> changes, Strategy strategy) {
      memory.apply(changes.stream(), WriteOptions.of(strategy));
      unseen.addAll(changes);
    }

    private void compare(Project oracle) {
      try (Snapshot found = memory.snapshot();
          Snapshot expected = oracle.snapshot()) {
        assertThat(expected.count("above")).isGreaterThan(1 << 15);
        for (Relation relation : expected.program().relations()) {
          assertThat(found.rows(relation.name()).equals(expected.rows(relation.name())))
              .as("the rows of " + relation.name() + " are the same")
              .isTrue();
        }
      }
    }
  }
}
