package dev.consort.project.provenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that follow from a cycle of hidden rows: merged unknowns, and recursive views. */
class HiddenRecursionsTest {
  private static final String RULES =
      """
      source seen(id: int).
      source same(one: int, other: int).
      source named(id: int, name: text).
      relation person(id: int, name: text).
      [guess] exists N: person(I, N) :- seen(I).
      [alike] N = M :- same(A, B), person(A, N), person(B, M).
      [given] N = M :- person(I, N), named(I, M).
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "provenance = 'stored'"})
  void aMergeIsExplainedByItsChainOfPairs(String setting) throws IOException {
    Files.writeString(folder.resolve("consort.toml"), setting);
    try (Explained project =
        new Explained(
            folder,
            "memory",
            RULES,
            "",
            "seen(1)",
            "seen(2)",
            "seen(3)",
            "same(1, 2)",
            "named(2, \"Ada\")")) {
      assertThat(project.why("person(1, _)"))
          .isEqualTo(
              """
              person(1, "Ada")  rule alike, r.dl:6; replaces an unknown
              ├─ alike(?guess(1), ?guess(2))  rule alike, r.dl:6
              │  ├─ person(1, ?guess(1))  rule guess, r.dl:5; makes the unknown in `name`
              │  │  └─ seen(1)  source of local
              │  ├─ person(2, ?guess(2))  rule guess, r.dl:5; makes the unknown in `name`
              │  │  └─ seen(2)  source of local
              │  └─ same(1, 2)  source of local
              ├─ given(?guess(2), "Ada")  rule given, r.dl:7
              │  ├─ named(2, "Ada")  source of local
              │  └─ person(2, ?guess(2))  (see above)
              └─ person(1, ?guess(1))  (see above)
              """);
      assertThat(project.why("person(3, _)")).hasLineCount(2);
      assertThat(project.whyNot("person(1, unknown(\"guess.1(1)\"))"))
          .contains("has    seen(1)", "an equality replaces its unknown");
      assertThat(project.provenance.whyAll("person(1, _)").entries()).hasSize(9);
      assertThat(project.formula("person(1, _)", Model.POLYNOMIAL)).startsWith("infinite");
      assertThat(project.annotated("person", Measure.COST)).hasSize(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "provenance = 'stored'"})
  void aMergeThatFollowsFromAnotherIsExplainedByIt(String setting) throws IOException {
    Files.writeString(folder.resolve("consort.toml"), setting);
    String rules =
        RULES
            + """
            relation mother(child: text, mother: text).
            mother(N, M) :- person(A, N), person(A + 10, M).
            [one] N = M :- mother(C, N), mother(C, M).
            """;
    try (Explained project =
        new Explained(
            folder,
            "memory",
            rules,
            "",
            "seen(1)",
            "seen(2)",
            "seen(11)",
            "seen(12)",
            "same(1, 2)")) {
      String pair = "one(?guess(11), ?guess(12))";
      assertThat(project.why("person(12, _)")).contains(pair, "same(1, 2)", "replaces an unknown");
      assertThat(project.whyNot("one(?guess(1), ?guess(12))")).contains("rule one", "mother(");
    }
  }

  /** The two ways round the ring are equally short. */
  @Test
  void aLongChainOfMergesIsExplainedByOneShortestPath() throws IOException {
    int steps = 1000;
    String ring =
        RULES
                .replace("source seen(id: int).", "relation seen(id: int).")
                .replace("source same(", "relation same(")
            + """
            seen(I) :- I in range(1, %1$d + 1).
            same(A, B) :- seen(A), B = A %% %1$d + 1.
            """
                .formatted(2 * steps);
    try (Explained project = new Explained(folder, "memory", ring, "", "named(1, \"Ada\")")) {
      Explanation proof = project.provenance.why("person(" + (steps + 1) + ", \"Ada\")");
      assertThat(proof.entries())
          .filteredOn(entry -> entry.fact().toString().startsWith("alike("))
          .hasSize(steps);
    }
  }

  @Test
  void aRecursiveViewOverACycleHasAllItsDerivationsShown() throws IOException {
    String view =
        """
        CREATE VIEW far AS WITH RECURSIVE t(a, b) AS
          (SELECT a, b FROM e UNION SELECT t.a, e.b FROM t JOIN e ON t.b = e.a) SELECT * FROM t;
        """;
    try (Explained project =
        new Explained(folder, "memory", "source e(a: int, b: int).", view, "e(1, 2)", "e(2, 1)")) {
      assertThat(project.provenance.whyAll("far(1, 1)").entries())
          .map(entry -> entry.fact().toString())
          .containsExactly("far(1, 1)", "e(1, 2)", "e(2, 1)");
      assertThat(project.formula("far(1, 1)", Model.POLYNOMIAL))
          .startsWith("infinite")
          .contains("\"step of far\"(1, 2)");
    }
  }
}
