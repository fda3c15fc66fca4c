package dev.consort.project.provenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.provenance.semirings.Measure;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Proofs and measures under {@code min} use only the rows that are kept. */
class ShortestPathProofsTest {
  private static final String RULES =
      """
      source road(from: text, to: text, km: int).
      relation far(town: text, km: int).
      relation day(n: int).
      relation busy().
      far("a", 0).
      [onward] far(Y, min(D + W)) :- far(X, D), road(X, Y, W).
      day(N) :- far("b", D), N in range(1, D).
      busy() :- day(1).
      """;

  @ParameterizedTest
  @ValueSource(strings = {"memory", ""})
  void followTheShortestPaths(String database, @TempDir Path folder) throws IOException {
    try (Explained project =
        new Explained(
            folder,
            database,
            RULES,
            "",
            "road(\"a\", \"b\", 2)",
            "road(\"b\", \"c\", 3)",
            "road(\"a\", \"c\", 9)",
            "road(\"c\", \"a\", 1)",
            "road(\"c\", \"d\", 1)",
            "road(\"b\", \"d\", 4)")) {
      assertThat(project.why("far(\"c\", _)"))
          .isEqualTo(
              """
              far("c", 5)  rule onward, r.dl:6
              ├─ far("b", 2)  rule onward, r.dl:6
              │  ├─ far("a", 0)  fact, r.dl:5
              │  └─ road("a", "b", 2)  source of local
              └─ road("b", "c", 3)  source of local
              """);
      assertThat(project.annotated("far", Measure.COUNT).values())
          .containsExactly("1", "1", "1", "2");
      assertThat(project.annotated("far", Measure.COST, "road.km").values())
          .containsExactly("0", "2", "5", "6");
      assertThat(project.whyNot("far(\"c\", 9)")).contains("only the best value");
      assertThat(project.why("busy()")).startsWith("busy()  rule, r.dl:8\n└─ day(1)");
      assertThat(project.whyNot("day(2)")).contains("2 in range(1, 2)");
    }
  }
}
