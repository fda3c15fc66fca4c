package dev.consort.project.provenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.provenance.printing.ExplanationTree;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of derivation and of absence, in the words that users get. */
public class ProvenanceTest {
  private static final String PATHS =
      """
      source edge(a: int, b: int, w: decimal(3,2)).
      relation path(a: int, b: int).
      [direct] path(A, B) :- edge(A, B, _).
      [join] path(A, C) :- path(A, B), path(B, C).
      """;

  @TempDir Path folder;

  protected String database() {
    return "";
  }

  @Test
  void pathsAgreeWithFloydAndWarshall() throws IOException {
    int points = 7;
    Random random = new Random(3);
    List<String> edges = new ArrayList<>();
    int[][] hops = new int[points][points];
    Arrays.stream(hops).forEach(row -> Arrays.fill(row, points + 1));
    Map<Measure, Map<String, Amount>> best = new TreeMap<>();
    Stream.of(Measure.COST, Measure.CONFIDENCE, Measure.CLEARANCE)
        .forEach(measure -> best.put(measure, new TreeMap<>()));
    for (int edge = 0; edge < 13; edge++) {
      int from = edge % points;
      int to = edge < points ? (edge + 1) % points : random.nextInt(points);
      BigDecimal weight = BigDecimal.valueOf(random.nextInt(11), 1);
      edges.add("edge(" + from + ", " + to + ", " + weight + ")");
      hops[from][to] = 1;
      best.forEach(
          (measure, values) -> values.merge(path(from, to), new Amount(weight), measure::plus));
    }
    for (int step = 0; step < points * points * points; step++) {
      int via = step / points / points;
      int from = step / points % points;
      int to = step % points;
      hops[from][to] = Math.min(hops[from][to], hops[from][via] + hops[via][to]);
      best.forEach(
          (measure, values) ->
              values.merge(
                  path(from, to),
                  measure.times(
                      values.getOrDefault(path(from, via), measure.zero()),
                      values.getOrDefault(path(via, to), measure.zero())),
                  measure::plus));
    }
    try (Explained paths =
        new Explained(folder, database(), PATHS, "", edges.toArray(String[]::new))) {
      best.forEach(
          (measure, values) ->
              assertThat(paths.annotated("path", measure, "edge.w"))
                  .hasToString(values.toString()));
      assertThat(paths.annotated("path", Measure.COUNT).values()).containsOnly("infinite");
      for (int to = 0; to < points; to++) {
        // With no bindings to spare, the database finds the sizes.
        for (int mostSearched : new int[] {0, 1000}) {
          assertThat(paths.provenance.why(path(3, to), mostSearched).entries())
              .filteredOn(entry -> entry.fact().relation().equals("edge"))
              .hasSize(hops[3][to]);
        }
      }
    }
  }

  @Test
  void storedDerivationsChangeNoAnswer() throws IOException {
    String rules =
        PATHS
            + "relation far(a: int).\n[far] far(A) :- path(A, B), edge(B, C, _), C > 3, !edge(A, C, _).";
    String[] edges = {
      "edge(1, 2, 1)",
      "edge(1, 2, 1)",
      "edge(2, 3, 1)",
      "edge(1, 5, 1)",
      "edge(5, 3, 1)",
      "edge(3, 4, 1)"
    };
    Files.writeString(
        Files.createDirectory(folder.resolve("stored")).resolve("consort.toml"),
        "provenance = \"stored\"");
    try (Explained plain = new Explained(folder.resolve("plain"), database(), rules, "", edges);
        Explained stored = new Explained(folder.resolve("stored"), database(), rules, "", edges)) {
      assertThat(plain.annotated("path", Measure.COUNT))
          .containsEntry("path(1, 4)", "6")
          .isEqualTo(stored.annotated("path", Measure.COUNT));
      for (String fact : List.of("path(1, 4)", "far(1)")) {
        assertThat(stored.provenance.why(fact)).isEqualTo(plain.provenance.why(fact));
        assertThat(stored.provenance.whyAll(fact)).isEqualTo(plain.provenance.whyAll(fact));
        assertThat(stored.formula(fact, Model.POLYNOMIAL))
            .isEqualTo(plain.formula(fact, Model.POLYNOMIAL));
      }
      assertThat(stored.nodes()).anyMatch(node -> node.contains("#rule"));
      assertThat(plain.nodes()).containsExactlyInAnyOrder("edge", "path", "far", "edge#by_0_1");
      assertThat(stored.whyNot("far(3)")).isEqualTo(plain.whyNot("far(3)"));
    }
  }

  @Test
  void explainsUnknownsNegationFactsAndAcceptedRows() throws IOException {
    String rules =
        """
        source seen(id: int, tags: text) by bob.
        relation tag(id: int, tag: text).
        relation named(id: int, name: text).
        [tags] tag(I, T) :- seen(I, S), T in split(S, "|"), !seen(I + 1, _).
        [guess] exists N: named(I, N) :- tag(I, _).
        tag(7, "x").
        tag(8, "y").
        accept seen(1, "a|a|b").
        accept seen(5, "c").
        """;
    try (Explained it =
        new Explained(folder, database(), rules, "", "seen(1, \"a|a|b\")", "seen(1, \"a|a|b\")")) {
      assertThat(it.why("named(_, _)"))
          .contains(
              """
              named(5, ?guess(5))  rule guess, r.dl:5; makes the unknown in `name`
              └─ tag(5, "c")  rule tags, r.dl:4
                 ├─ seen(5, "c")  accepted by local, r.dl:9
                 └─ no seen(6, _)
              """,
              "└─ tag(8, \"y\")  fact, r.dl:7\n",
              "seen(1, \"a|a|b\")  source of bob, 2 copies\n");
      assertThat(it.formula("named(1, _)", Model.POLYNOMIAL)).isEqualTo("6 * seen(1, \"a|a|b\")\n");
      assertThat(it.annotated("named", Measure.COUNT).values()).containsExactly("6", "1", "1", "1");
      assertThat(it.whyNot("tag(5, \"d\")"))
          .contains("has    seen(5, \"c\")\n  fails  \"d\" in split(\"c\", \"|\")");
    }
  }

  @Test
  void explainsAViewsRowByTheRowsBehindIt() throws IOException {
    String views =
        """
        CREATE VIEW total AS SELECT k, sum(n) AS s FROM sale GROUP BY ROLLUP (k) HAVING sum(n) > 2;
        CREATE VIEW running AS SELECT k, n, sum(n) OVER (PARTITION BY k ORDER BY n) AS s FROM sale;
        CREATE VIEW best AS SELECT k, n FROM sale ORDER BY n DESC LIMIT 1;
        CREATE VIEW lonely AS SELECT a.k FROM sale a LEFT JOIN sale b ON b.k = a.n WHERE b.k IS NULL;
        CREATE VIEW nobody AS SELECT count(*) AS n FROM sale WHERE n > 100;
        """;
    try (Explained it =
        new Explained(
            folder,
            database(),
            "source sale(k: int, n: int, p: float).",
            views,
            "sale(1, 2, 0.5)",
            "sale(1, 2, 0.5)",
            "sale(1, 3, 0.5)",
            "sale(2, 1, 0.1)")) {
      assertThat(it.why("total(1, _)"))
          .isEqualTo(
              """
              total(1, 7)  view, v.sql:1; aggregates a group
              ├─ sale(1, 2, 0.5)  source of local, 2 copies
              └─ sale(1, 3, 0.5)  source of local
              """);
      assertThat(it.why("total(null, _)").lines()).hasSize(4);
      assertThat(it.why("running(1, 3, 7)"))
          .contains("window", "sale(1, 2, 0.5)")
          .doesNotContain("sale(2");
      assertThat(it.why("best(1, 3)")).contains("within a limit").hasLineCount(2);
      assertThat(it.why("lonely(1)")).contains("sale(1, 3, 0.5)", "no sale(3, _, _)");
      assertThat(it.annotated("total", Measure.COST, "sale.n").values()).containsExactly("5", "6");
      assertThat(it.annotated("total", Measure.CONFIDENCE, "sale.p").values())
          .containsExactly("0.25", "0.025");
      assertThat(it.annotated("running", Measure.COUNT).values()).containsExactly("2", "2", "1");
      assertThat(it.annotated("best", Measure.CLEARANCE, "sale.n").values()).containsExactly("3");
      assertThat(it.annotated("nobody", Measure.COUNT).values()).containsExactly("1");
      assertThat(it.whyNot("total(2, _)")).contains("fails  1 > 2");
      assertThat(it.whyNot("total(1, 8)")).contains("its group has other results");
      assertThat(it.whyNot("best(2, 1)")).contains("outside a limit");
    }
  }

  @Test
  void aGroupsCountIsExactToThirtyEightDigits() throws IOException {
    String rules = "source s(k: int, i: int, n: int).";
    String views = "CREATE VIEW v AS SELECT k, count(*) AS n FROM s GROUP BY k;";
    List<String> rows =
        new ArrayList<>(
            List.of(
                "s(1, 0, 999999999989)",
                "s(1, 1, 999999999961)",
                "s(1, 2, 7)",
                "s(3, 0, 0)",
                "s(null, 0, 1)"));
    IntStream.range(0, 126).forEach(i -> rows.add("s(2, " + i + ", 2)"));
    IntStream.range(0, 200)
        .forEach(i -> rows.addAll(List.of("s(2, " + i + ", 1)", "s(3, " + i + ", 9)")));
    try (Explained it =
        new Explained(folder, database(), rules, views, rows.toArray(String[]::new))) {
      assertThat(it.annotated("v", Measure.COUNT, "s.n").values())
          .containsExactly(
              "6999999999650000000003003", BigInteger.TWO.pow(126).toString(), "0", "1");
    }
    rows.add("s(2, -1, 2)");
    try (Explained it =
        new Explained(
            folder.resolve("more"), database(), rules, views, rows.toArray(String[]::new))) {
      assertThatThrownBy(() -> it.annotated("v", Measure.COUNT, "s.n"))
          .hasMessageContaining("decimal out of range");
    }
  }

  @Test
  void followsDatesThatWereShiftedOutOfTheCalendar() throws IOException {
    String rules =
        """
        source s(k: int, day: date). relation next(k: int, day: date, t: timestamp). relation some(k: int).
        next(K, D + 1, D + interval("1 day")) :- s(K, D), K = 1.
        next(K, D - 400, D - interval("400 days")) :- s(K, D), K = 2.
        some(K) :- next(K, _, _).
        """;
    String last = "s(1, date(\"9999-12-31\"))";
    String first = "s(2, date(\"0001-01-01\"))";
    try (Explained it = new Explained(folder, database(), rules, "", last, first)) {
      assertThat(it.why("some(1)")).contains("date(\"+10000-01-01\")", last);
      assertThat(it.why("some(2)")).contains("date(\"-0001-11-28\")", first);
      assertThat(it.why("some(_)")).contains(first, last);
      assertThat(it.whyNot("next(1, date(\"2026-01-01\"), _)"))
          .contains("fails  (date(\"9999-12-31\") + 1) = date(\"2026-01-01\")");
    }
  }

  @Test
  void aDistrustOfAGroupedViewFiltersItsResults() throws IOException {
    String rules =
        "source s(k: int, n: int) by bob.\ndistrust total(1, _) from bob.\ndistrust best(1, _) from bob.";
    String views =
        """
        CREATE VIEW total AS SELECT k, sum(n) AS n FROM s GROUP BY k;
        CREATE VIEW best AS SELECT k, n FROM s ORDER BY n DESC LIMIT 2;
        """;
    try (Explained it =
        new Explained(folder, database(), rules, views, "s(1, 9)", "s(2, 3)", "s(2, 4)")) {
      assertThat(it.annotated("total", Measure.COUNT)).containsOnlyKeys("total(2, 7)");
      assertThat(it.annotated("best", Measure.COUNT)).containsOnlyKeys("best(2, 4)");
      assertThat(it.whyNot("total(1, 9)")).contains("r.dl:2: total(1, 9) is distrusted from bob");
      assertThat(it.whyNot("best(2, 3)")).contains("outside a limit");
    }
  }

  @Test
  void namesTheStatementThatKeepsARowOut() throws IOException {
    String rules =
        """
        source a(k: int, v: int) by alice. source b(k: int, v: int) by bob. source c(k: int, v: int) by cat.
        relation r(k: int, v: int).
        [ra] r(K, V) :- a(K, V), V < 100, !b(V, _).
        [rb] r(K, V) :- b(K, V).
        [rc] r(K, 0) :- c(K, _).
        key r(k). prefer alice > bob.
        distrust r(K, _) from bob if K = 2.
        distrust cat.
        reject r(3, _).
        reject a(6, 6).
        """;
    try (Explained it =
        new Explained(
            folder,
            database(),
            rules,
            "",
            "a(1, 10)",
            "b(1, 11)",
            "b(2, 20)",
            "a(3, 30)",
            "c(4, 4)",
            "a(5, 500)",
            "a(6, 6)",
            "a(7, 1)")) {
      assertThat(it.whyNot("r(1, 11)"))
          .isEqualTo(
              """
              there is no r(1, 11)
              r.dl:6: r(1, 11) loses its key to r(1, 10) (alice)
              rule ra, r.dl:3
                lacks  a(1, 11)
              rule rb, r.dl:4, would give it
                has    b(1, 11)
              rule rc, r.dl:5
                cannot give these values
              """);
      assertThat(it.why("r(1, 10)")).contains("wins its key over r(1, 11) (bob)");
      assertThat(it.whyNot("r(2, _)")).contains("r.dl:7: r(2, 20) is distrusted from bob");
      assertThat(it.whyNot("r(3, 30)")).contains("r.dl:9: r(3, _) is rejected");
      assertThat(it.whyNot("r(4, 0)"))
          .contains("r.dl:8: c(4, 4) comes from cat, who is distrusted");
      assertThat(it.whyNot("r(5, _)")).contains("has    a(5, 500)\n  fails  500 < 100");
      assertThat(it.whyNot("r(6, 6)"))
          .contains("lacks  a(6, 6)\n         r.dl:10: a(6, 6) is rejected");
      assertThat(it.whyNot("r(7, 1)")).contains("fails  !b(1, _), as b(1, ");
      assertThatThrownBy(() -> it.whyNot("r(1, _)")).hasMessageContaining("r(1, 10) is there");
      assertThatThrownBy(() -> it.why("r(9, 9)")).hasMessageContaining("there is no row r(9, 9)");
    }
  }

  @Test
  void cyclesAreInfiniteOnlyWhereTheSemiringSaysSo() throws IOException {
    String rules =
        """
        source s(x: int, n: int).
        relation p(x: int). relation q(x: int).
        [base] p(X) :- s(X, _). [there] q(X) :- p(X). [back] p(X) :- q(X).
        [again] p(2) :- p(2), s(2, _).
        """;
    try (Explained it = new Explained(folder, database(), rules, "", "s(1, 0)", "s(2, -1)")) {
      assertThat(it.formula("p(1)", Model.POLYNOMIAL))
          .isEqualTo(
              "infinite: x1 in the least solution of\nx1 = s(1, 0) + x2    // p(1)\nx2 = x1    // q(1)\n");
      assertThat(it.formula("p(1)", Model.BOOLEAN_POLYNOMIAL)).isEqualTo("s(1, 0)\n");
      assertThat(it.formula("p(2)", Model.BOOLEAN_POLYNOMIAL)).startsWith("infinite");
      assertThat(it.formula("p(2)", Model.WHY)).isEqualTo("s(2, -1)\n");
      assertThat(it.provenance.measure("p(1)", Measure.COUNT, List.of("s.n")))
          .isEqualTo(Amount.ZERO);
      assertThat(
              Explained.text(
                  lines -> ExplanationTree.print(it.provenance.whyAll("p(1)"), 100, lines)))
          .contains("p(1)  (a cycle: see above)");
      assertThat(
              Explained.text(
                  lines -> ExplanationTree.print(it.provenance.whyAll("p(1)"), 2, lines)))
          .endsWith("more lines (raise --limit to see them)\n");
      assertThatThrownBy(() -> it.annotated("p", Measure.COST, "s.n"))
          .hasMessageContaining("s(2, -1) has -1");
      assertThatThrownBy(() -> it.annotated("p", Measure.COST, "s.m"))
          .hasMessageContaining("no column `m`");
      assertThatThrownBy(() -> it.annotated("p", Measure.COST, "q.x"))
          .hasMessageContaining("is derived");
    }
  }

  @Test
  void theDatabaseRefusesToCountARecursionWithAWeightOfZero() throws IOException {
    String rules = PATHS.replace("decimal(3,2)", "int");
    try (Explained it =
        new Explained(folder, database(), rules, "", "edge(1, 2, 3)", "edge(2, 1, 0)")) {
      assertThat(it.provenance.measure("path(1, 2)", Measure.COUNT, List.of("edge.w")))
          .isEqualTo(Amount.of(3));
      assertThatThrownBy(() -> it.annotated("path", Measure.COUNT, "edge.w"))
          .hasMessageContaining("edge(2, 1, 0) has 0");
    }
  }

  private static String path(int from, int to) {
    return "path(" + from + ", " + to + ")";
  }
}
