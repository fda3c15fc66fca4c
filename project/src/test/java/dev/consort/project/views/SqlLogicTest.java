package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Maintains a sample of sqllogictest's queries as views, and holds them to PostgreSQL's answers.
 * {@code -Dlogic.queries=N} takes that many from each file, and from more files.
 */
class SqlLogicTest {
  private static final int QUERIES = Integer.getInteger("logic.queries", 12);
  private static final long SEED = Long.getLong("logic.seed", 0);

  @TempDir Path folder;
  @TempDir Path scratch;

  static Stream<String> files() {
    return Stream.of(
            "select2",
            "random/aggregates/slt_good_" + SEED,
            "random/select/slt_good_" + SEED,
            "random/expr/slt_good_" + SEED,
            "random/groupby/slt_good_" + SEED,
            "select1",
            "select3",
            "select4",
            "index/between/10/slt_good_0",
            "index/commute/10/slt_good_" + SEED,
            "index/in/10/slt_good_0",
            "index/orderby/10/slt_good_" + SEED,
            "index/random/10/slt_good_" + SEED)
        .limit(System.getProperty("logic.queries") == null ? 3 : Long.MAX_VALUE);
  }

  @ParameterizedTest
  @MethodSource("files")
  void givesTheAnswersOfPostgres(String file) throws IOException, SQLException {
    LogicScript script = LogicScript.read(file);
    Random random = new Random(SEED);
    List<String> sample = new ArrayList<>(script.queries().keySet());
    Collections.shuffle(sample, random);
    sample = sample.subList(0, Math.min(QUERIES, sample.size()));
    List<List<Change>> history = history(script.rows(), random);

    Screening screening = Screening.of(scratch, script.sources(), sample, history);
    System.out.printf(
        "%s: of %d queries, %d are compared and %d refused%n",
        file, sample.size(), screening.accepted().size(), screening.refused().size());
    StringBuilder views = new StringBuilder();
    for (int i = 0; i < screening.accepted().size(); i++) {
      String query = screening.accepted().get(i);
      views.append(view("v" + i, script.queries().get(query), query));
    }
    try (Twins twins = new Twins(folder, Twins.anyDatabase(), script.sources(), views.toString())) {
      for (List<Change> batch : history) {
        twins.change(batch);
      }
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(views.toString(), failure);
    }
    assertThat(screening.accepted()).hasSizeGreaterThan(sample.size() / 2);
    assertThat(screening.refused()).isEmpty();
  }

  /** Two thirds of the rows arrive, then the rest as others leave, and then those come back. */
  private static List<List<Change>> history(List<Change> rows, Random random) {
    List<Change> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, random);
    int third = rows.size() / 3;
    List<Change> leaving = shuffled.subList(0, third);
    List<Change> swap = new ArrayList<>(shuffled.subList(2 * third, rows.size()));
    leaving.forEach(row -> swap.add(Change.delete(row.relation(), row.row().toArray())));
    return List.of(shuffled.subList(0, 2 * third), swap, leaving);
  }

  private static String view(String name, int width, String query) {
    String columns =
        IntStream.range(0, width).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
    return "CREATE VIEW %s (%s) AS %s;\n".formatted(name, columns, query);
  }
}
