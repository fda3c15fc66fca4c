package dev.consort.project.groups;

import static dev.consort.project.Change.delete;
import static dev.consort.project.Change.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Change;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which incremental aggregates are known to go wrong. */
class KnownFaultsTest {
  @TempDir Path folder;

  /** The URL of the database under test, or the empty text for the embedded one. */
  String database() {
    return "";
  }

  private Mirror over(String type, String views) throws Exception {
    return new Mirror(folder, database(), List.of("t(g: int, x: " + type + ")"), views);
  }

  private static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  @Test
  void sumsReturnToNullAndAnEmptiedTableKeepsItsRow() throws Exception {
    String views =
        """
        grouped: SELECT g, sum(x) s, avg(x) a, max(x) m FROM t GROUP BY g;
        whole: SELECT count(*) n, sum(x) s, min(x) m, count(DISTINCT x) c FROM t;
        """;
    try (Mirror mirror = over("int", views)) {
      mirror.check(insert("t", null, 5L), insert("t", null, -5L), insert("t", null, null));
      assertThat(mirror.view("grouped").get(0).get(1)).isEqualTo(BigDecimal.ZERO);
      mirror.check(delete("t", null, 5L), delete("t", null, -5L));
      assertThat(mirror.view("grouped")).containsExactly(row(null, null, null, null));
      mirror.check(delete("t", null, null));
      assertThat(mirror.view("grouped")).isEmpty();
      assertThat(mirror.view("whole")).containsExactly(row(0L, null, null, 0L));
      mirror.check(insert("t", 1L, 2L));
    }
  }

  @Test
  void aNullKeyIsNotTheTotalAndGroupsCrossHavingBothWays() throws Exception {
    String views =
        """
        rolled: SELECT g, max(x) m, count(*) n FROM t GROUP BY ROLLUP (g);
        large: SELECT g FROM t GROUP BY g HAVING sum(x) > 5;
        """;
    try (Mirror mirror = over("int", views)) {
      mirror.check(insert("t", null, 9L));
      assertThat(mirror.view("rolled")).containsExactly(row(null, 9L, 1L), row(null, 9L, 1L));
      mirror.check(insert("t", null, 1L), insert("t", 2L, 3L));
      mirror.check(delete("t", null, 9L), insert("t", 2L, 4L));
      assertThat(mirror.view("large")).containsExactly(row(2L));
    }
  }

  @Test
  void largeNearlyEqualIntegersKeepTheirVariance() throws Exception {
    try (Mirror mirror =
        over("int", "v: SELECT g, var_samp(x) v, sum(x) s, avg(x) a FROM t GROUP BY g")) {
      List<Change> changes = new ArrayList<>();
      for (long base :
          List.of(1_000_000_000L, (1L << 32) - 10, Long.MAX_VALUE - 16, Long.MIN_VALUE)) {
        List.of(4, 7, 13, 16).forEach(step -> changes.add(insert("t", base, base + step)));
        changes.add(insert("t", base, 0L));
      }
      mirror.check(changes);
      mirror.check(
          changes.stream()
              .filter(change -> change.row().get(1).equals(0L))
              .map(change -> delete("t", change.row().toArray()))
              .toList());
      assertThat(mirror.view("v")).extracting(row -> row.get(1)).containsOnly(30.0);
      mirror.verify();
    }
  }

  @Test
  void extremeFloatsLeaveNoTrace() throws Exception {
    String views =
        """
        v: SELECT g, var_samp(x) vs, sum(x) s, avg(x) a, stddev_pop(x) sp, min(x) lo, max(x) hi,
          percentile_cont(0.9) WITHIN GROUP (ORDER BY x) p, regr_sxx(g, x) sxx, covar_pop(x, x) c,
          percentile_cont(0.1) WITHIN GROUP (ORDER BY x) q,
          percentile_cont(0.1) WITHIN GROUP (ORDER BY x DESC) r FROM t GROUP BY g;
        keyed: SELECT x, count(*) n, max(g) m FROM t GROUP BY x;
        """;
    try (Mirror mirror = over("float", views)) {
      mirror.check(
          List.of(4, 7, 13, 16).stream().map(step -> insert("t", 1L, 1e9 + step)).toList());
      List<List<Object>> before = mirror.view("v");
      assertThat(before.get(0).get(1)).isEqualTo(30.0);
      for (double odd :
          List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e39)) {
        mirror.check(insert("t", 1L, odd), insert("t", 2L, odd));
        mirror.check(delete("t", 1L, odd), delete("t", 2L, odd));
        assertThat(mirror.view("v").get(0).subList(0, 4)).isEqualTo(before.get(0).subList(0, 4));
      }
    }
  }

  @Test
  void finiteFloatsNeverAddUpToInfinity() throws Exception {
    String views =
        """
        v: SELECT sum(x) s FROM t WHERE g = 1;
        w: SELECT sum(x) OVER (ORDER BY x) s FROM t WHERE g = 2;
        d: SELECT stddev(x) d FROM t WHERE g = 3;
        a: SELECT avg(x) a FROM t WHERE g = 4;
        c: SELECT corr(x, x) c, regr_r2(x, x) r FROM t WHERE g = 5;
        """;
    try (Mirror mirror = over("float", views)) {
      for (long group = 1; group <= 4; group++) {
        Change[] rows = {insert("t", group, 1e308), insert("t", group, 1e308)};
        assertThatThrownBy(() -> mirror.project.apply(rows))
            .hasMessageContaining("float out of range");
      }
      mirror.project.apply(
          insert("t", 4L, 3e200), insert("t", 4L, -3e200), insert("t", 4L, Double.NaN));
      mirror.project.apply(
          delete("t", 4L, Double.NaN),
          insert("t", 5L, 0x1p400),
          insert("t", 5L, -0x1p400),
          insert("t", 5L, 0x1p400),
          insert("t", 5L, -0x1p400));
      assertThat(mirror.view("a")).containsExactly(row(0.0));
      assertThat(mirror.view("c")).containsExactly(row(1.0, 1.0));
    }
  }

  @Test
  void floatsDoNotDriftOverTenThousandChanges() throws Exception {
    String views =
        """
        v: SELECT g, sum(x) s, avg(x) a, stddev(x) d FROM t GROUP BY g;
        doubled: SELECT sum(s * 2) s FROM (SELECT g, sum(x) s FROM t GROUP BY g) v;
        """;
    try (Mirror mirror = over("float", views)) {
      Random random = new Random(7);
      mirror.apply(
          IntStream.range(0, 200)
              .mapToObj(i -> insert("t", i % 3L, random.nextDouble() / 1e3))
              .toList());
      List<Object[]> passing = List.of();
      for (int round = 0; round <= 20; round++) {
        List<Change> changes = new ArrayList<>();
        passing.forEach(row -> changes.add(delete("t", row)));
        passing =
            IntStream.range(0, round < 20 ? 250 : 0)
                .mapToObj(i -> new Object[] {i % 3L, random.nextGaussian() * 1e15})
                .toList();
        passing.forEach(row -> changes.add(insert("t", row)));
        mirror.apply(changes);
      }
      mirror.compare();
      mirror.verify();
    }
  }

  @Test
  void aConditionFailsEvenIfOnlyRowsAreCounted() throws Exception {
    try (Mirror mirror = over("int", "v: SELECT count(*) n FROM t WHERE 10 / x > 1")) {
      mirror.check(insert("t", 1L, 2L));
      assertThatThrownBy(() -> mirror.project.apply(insert("t", 1L, 0L)))
          .hasMessageContaining("division by zero");
      mirror.compare();
    }
  }

  @Test
  void wideDecimalsCompareRightInBulk() throws Exception {
    String views =
        """
        sums: SELECT g, sum(x) > sum(g) a, sum(x) = sum(g) b, sum(x) <= sum(g) c FROM t GROUP BY g;
        halves: SELECT g FROM t GROUP BY g HAVING sum(g) > 0.5 * sum(x);
        peaks: SELECT g, max(x) hi, min(x) lo FROM t GROUP BY g;
        """;
    try (Mirror mirror = over("decimal(30,2)", views)) {
      Random random = new Random(3);
      List<Object[]> rows =
          IntStream.range(0, 600)
              .mapToObj(i -> new Object[] {i % 200L, BigDecimal.valueOf(random.nextInt(40_000), 2)})
              .toList();
      mirror.check(rows.stream().map(row -> insert("t", row)).toList());
      mirror.check(rows.subList(0, 200).stream().map(row -> delete("t", row)).toList());
    }
  }

  @Test
  void aPercentileTakesTheSameRowAsPostgres() throws Exception {
    String views =
        "v: SELECT percentile_disc(0.07) WITHIN GROUP (ORDER BY x) a,"
            + " percentile_disc(0.75) WITHIN GROUP (ORDER BY x) b FROM t";
    try (Mirror mirror = over("int", views)) {
      mirror.check(IntStream.rangeClosed(1, 100).mapToObj(x -> insert("t", 1L, (long) x)).toList());
      assertThat(mirror.view("v")).containsExactly(row(8L, 75L));
    }
  }
}
