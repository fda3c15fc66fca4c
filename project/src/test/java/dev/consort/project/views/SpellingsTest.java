package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.sql.Views;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the parser to PostgreSQL's, on SQL as people write it and as PostgreSQL prints it. */
class SpellingsTest {
  private static final String FROM = " FROM a JOIN b USING (k, s)";
  private static final int EXPRESSIONS = 80;
  private static final int COLUMNS = 8;

  @TempDir Path folder;
  @TempDir Path screened;
  @TempDir Path scratch;

  static LongStream seeds() {
    long first = Long.getLong("views.seed", 0);
    return LongStream.range(first, first + Long.getLong("views.seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomExpressions(long seed) throws IOException, SQLException {
    List<List<Change>> history =
        IntStream.range(0, 3).mapToObj(new SmallTables(seed)::batch).toList();
    List<String> queries =
        Stream.generate(RandomExpressions.ofBasicTypes(seed)::next)
            .limit(EXPRESSIONS)
            .map(expression -> "SELECT " + expression + FROM)
            .toList();
    Screening screening = Screening.of(screened, SmallTables.SOURCES, queries, history);
    System.out.printf("seed %d: %d expressions are compared%n", seed, screening.accepted().size());
    assertThat(screening.refused()).isEmpty();
    assertThat(screening.accepted()).hasSizeGreaterThan(EXPRESSIONS / 3);

    String written = views(screening.accepted());
    String views = written + printed(written).replace("public.\"v", "public.\"printed");
    try (Twins twins = new Twins(folder, Twins.anyDatabase(), SmallTables.SOURCES, views)) {
      for (List<Change> batch : history) {
        twins.change(batch);
      }
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError("seed " + seed + ":\n" + written, failure);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomExpressionsOfEveryType(long seed) throws IOException, SQLException {
    Map<String, List<List<String>>> answers = new LinkedHashMap<>();
    Stream.generate(RandomExpressions.ofAllTypes(seed)::next)
        .limit(EXPRESSIONS)
        .forEach(it -> answers.put("SELECT id, " + it + " AS value FROM a", new ArrayList<>()));
    var random = new Random(seed);
    try (var twins = new TypedTwins("Europe/Berlin")) {
      List<List<Change>> history = new ArrayList<>();
      for (int inserted : List.of(20, 8)) {
        history.add(twins.change(random, inserted));
        answers.entrySet().removeIf(it -> !twins.adds(it.getKey(), it.getValue()));
      }
      System.out.printf("seed %d: %d typed expressions are compared%n", seed, answers.size());
      assertThat(answers).hasSizeGreaterThan(EXPRESSIONS / 3);
      Map<String, String> written = twins.useInBothSpellings(answers.keySet());
      try (Project project = twins.project(folder, Twins.anyDatabase(), false)) {
        for (int step = 0; step < history.size(); step++) {
          project.apply(history.get(step).stream(), WriteOptions.of(Strategy.INCREMENTAL));
          int version = step;
          twins.compare(project, query -> answers.get(written.get(query)).get(version));
        }
      }
    }
  }

  private static String views(List<String> queries) {
    StringBuilder views = new StringBuilder();
    for (int i = 0; i < queries.size(); i++) {
      String query = queries.get(i);
      views
          .append(i % COLUMNS == 0 ? "CREATE VIEW v" + i + " AS SELECT\n  " : ",\n  ")
          .append(query, "SELECT ".length(), query.length() - FROM.length())
          .append(" AS c" + i)
          .append((i + 1) % COLUMNS == 0 || i + 1 == queries.size() ? FROM + ";\n" : "");
    }
    return views.toString();
  }

  @Test
  void everyConstructIsReadAsPostgresPrintsIt() throws IOException, SQLException {
    StringBuilder written = new StringBuilder();
    try (Stream<Path> topics = Files.list(Path.of("src/test/resources/views"))) {
      for (Path topic : topics.sorted().toList()) {
        written.append(Files.readString(topic));
      }
    }
    try (Twins twins = new Twins(folder, "memory", SmallTables.SOURCES, "")) {
      twins.execute(written.toString());
      Views before = compile(written.toString(), twins);
      Views after = compile(twins.printed(), twins);
      assertThat(after.problems())
          .map(Problem::message)
          .isSubsetOf("1" + "0".repeat(39) + " has more than 38 digits");
      assertThat(after.relations()).hasSameSizeAs(before.relations());
    }
  }

  private static Views compile(String text, Twins twins) {
    return Views.compile(
        List.of(new ProgramFile("views.sql", text)),
        twins.program().relations(),
        Map.of(),
        Map.of(),
        TypeNames.DEFAULT);
  }

  private String printed(String views) throws IOException, SQLException {
    try (Twins twins = new Twins(scratch, "memory", SmallTables.SOURCES, "")) {
      twins.execute(views);
      return twins.printed();
    }
  }
}
