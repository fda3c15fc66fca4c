package dev.consort.project.groups;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every aggregate, window function and kind of top-k, against PostgreSQL under random changes. */
class GroupedViewsTest {
  private static final long SEED = Long.getLong("consort.groups.seed", 1);

  @TempDir Path folder;

  /** The URL of the database under test, or the empty text for the embedded one. */
  String database() {
    return "";
  }

  private void followsPostgres(String views) throws IOException, SQLException {
    try (Mirror mirror = new Mirror(folder, database(), History.SOURCES, views)) {
      new History(SEED + views.length(), mirror).run();
    }
  }

  @Test
  void aggregates() throws Exception {
    followsPostgres(
        """
        totals: SELECT g, count(*) n, count(i) c, sum(i) si, sum(d) sd, avg(i) ai, avg(d) ad,
          bool_and(b) ba, bool_or(b) bo, regr_count(i, f) rc, var_pop(i) vp, var_samp(d) vs,
          stddev_pop(d) sp, stddev(i) ss FROM t GROUP BY g;
        extremes: SELECT g, k, min(i) a, max(d) b, min(f) c, max(s) d, min(s) e, max(day) f
          FROM t GROUP BY g, k;
        floats: SELECT k, sum(f) s, avg(f) a, var_pop(f) vp, variance(f) vs, stddev_pop(f) sp,
          stddev_samp(f) ss, stddev(d * i) wide, stddev(CAST(d AS decimal(18,3))) split FROM t GROUP BY k;
        pairs: SELECT g, covar_pop(f, i) cp, covar_samp(f, i) cs, corr(f, i) c, regr_avgx(f, i) ax,
          regr_avgy(f, i) ay, regr_intercept(f, i) ri, regr_r2(f, i) r2, regr_slope(f, i) rs,
          regr_sxx(f, i) sxx, regr_sxy(f, i) sxy, regr_syy(f, i) syy FROM t GROUP BY g, b;
        percentiles: SELECT g, percentile_cont(0.5) WITHIN GROUP (ORDER BY d) a,
          percentile_cont(0.9) WITHIN GROUP (ORDER BY f DESC) b,
          percentile_disc(0.5) WITHIN GROUP (ORDER BY s) c,
          percentile_disc(0.3) WITHIN GROUP (ORDER BY i DESC) d,
          percentile_disc(0.25) WITHIN GROUP (ORDER BY day DESC) e,
          percentile_disc(0.7) WITHIN GROUP (ORDER BY d) FILTER (WHERE b) f FROM t GROUP BY g;
        once: SELECT b, count(DISTINCT s) c, sum(DISTINCT i) si, avg(DISTINCT d) ad,
          sum(DISTINCT f) sf, avg(DISTINCT f) af, count(*) n FROM t GROUP BY b;
        filtered: SELECT g, count(*) FILTER (WHERE b) n, sum(d) FILTER (WHERE i > 0) s,
          max(i) FILTER (WHERE NOT b) m, count(DISTINCT k) FILTER (WHERE f > 1) c,
          stddev(i) FILTER (WHERE b) sd FROM t GROUP BY g;
        texts: SELECT g, string_agg(s, ', ' {ORDER BY s}) a,
          string_agg(s, '''' ORDER BY k DESC{, s}) b,
          string_agg(DISTINCT s, '' ORDER BY s DESC) c FROM t GROUP BY g;
        markup: SELECT g, CAST(xmlagg(CAST('<s>' || s || '</s>' AS xml) {ORDER BY s || '<'}) AS text) a,
          CAST(xmlagg(CAST(s AS xml) ORDER BY k DESC{, s}) FILTER (WHERE b) AS text) b
          FROM t GROUP BY g;
        everything: SELECT count(*) n, sum(d) s, max(i) m, count(DISTINCT g) c, sum(f) f FROM t;
        counted: SELECT count(*) n FROM t WHERE b;
        nested: SELECT avg(round(a, 10)) a, sum(s) s, max(n) n
          FROM (SELECT avg(i) a, sum(i) s, count(*) n FROM t GROUP BY g, k) x;
        crowded: SELECT k, max(i) m FROM t GROUP BY k HAVING count(*) > 4;
        """);
  }

  @Test
  void keysPushedDownAndGroupingSets() throws Exception {
    followsPostgres(
        """
        star: SELECT label, g + 1 h, max(i) m, percentile_cont(0.5) WITHIN GROUP (ORDER BY d) p,
          sum(d) s FROM t JOIN dim ON dim.k = t.k GROUP BY label, g + 1;
        mixed: SELECT t.g + dim.k h, min(i) m, count(DISTINCT s) c FROM t JOIN dim ON dim.k = t.k
          GROUP BY 1;
        monthly: SELECT CAST(date_trunc('month', day) AS date) m, extract(year FROM day) y, sum(f) s
          FROM t GROUP BY 1, 2;
        outer_join: SELECT label, min(i) m, sum(f) f, count(*) n FROM t FULL JOIN dim ON dim.k = t.k
          GROUP BY label;
        stacked: SELECT x, max(y) m FROM (SELECT g x, i y FROM t UNION ALL SELECT 1, k FROM dim) u
          GROUP BY x;
        rolled: SELECT g, k, grouping(g, k) a, grouping(k) b, count(*) n, sum(i) s, max(d) m,
          percentile_cont(0.5) WITHIN GROUP (ORDER BY i) p FROM t GROUP BY ROLLUP (g, k);
        cubed: SELECT label, b, min(i) m, avg(d) a, count(DISTINCT s) c
          FROM t JOIN dim ON dim.k = t.k GROUP BY CUBE (label, b);
        chosen: SELECT g, s, count(*) n FROM t GROUP BY GROUPING SETS ((g), (s), (g), ());
        """);
  }

  @Test
  void windows() throws Exception {
    followsPostgres(
        """
        ranks: SELECT g, k, rank() OVER w a, dense_rank() OVER w b, percent_rank() OVER w c,
          cume_dist() OVER w d FROM t WINDOW w AS (PARTITION BY g ORDER BY k DESC);
        numbers: SELECT g, k, s, row_number() OVER w a, ntile(3) OVER w b, lag(s) OVER w c,
          lead(s, 2, 'none') OVER w d FROM t WINDOW w AS (PARTITION BY g ORDER BY k{, s});
        moving: SELECT k, d, sum(d) OVER w a, avg(d) OVER w b, min(d) OVER w c, stddev(d) OVER w e,
          first_value(d) OVER w f, last_value(d) OVER w l, nth_value(d, 2) OVER w n FROM t
          WINDOW w AS (ORDER BY k NULLS FIRST{, d} ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING);
        running: SELECT g, k, sum(i) OVER w a, count(*) FILTER (WHERE b) OVER w b, sum(f) OVER w c,
          bool_or(b) OVER w d, max(s) OVER w e, var_samp(f) OVER w f, regr_sxy(f, i) OVER w h FROM t
          WINDOW w AS (PARTITION BY g ORDER BY k);
        peers: SELECT g, k, s, first_value(s) OVER w a, last_value(s) OVER w b,
          nth_value(s, 3) OVER w c, string_agg(s, '-') OVER w d
          FROM (SELECT * FROM t {ORDER BY g, k, s}) x WINDOW w AS (PARTITION BY g ORDER BY k);
        near: SELECT k, i, first_value(i) OVER w a, last_value(i) OVER w b, sum(i) OVER w c
          FROM (SELECT * FROM t {ORDER BY k, i}) x
          WINDOW w AS (ORDER BY k RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING);
        recent: SELECT day, count(*) OVER (ORDER BY day RANGE INTERVAL '1' MONTH PRECEDING) a,
          sum(i) OVER (ORDER BY day DESC RANGE INTERVAL '27' DAY PRECEDING) b,
          count(*) OVER (ORDER BY day RANGE INTERVAL '23:59:59.999999' PRECEDING) c FROM t;
        shares: SELECT label, i, sum(i) OVER (PARTITION BY label) a, count(*) OVER (PARTITION BY g) b
          FROM t JOIN dim ON dim.k = t.k;
        over_groups: SELECT g, sum(i) s, rank() OVER (ORDER BY sum(i)) r FROM t GROUP BY g;
        """);
  }

  @Test
  void topRows() throws Exception {
    followsPostgres(
        """
        best: SELECT i, s FROM t ORDER BY i DESC{, s} LIMIT 4;
        page: SELECT s, d FROM t ORDER BY s NULLS FIRST{, d} LIMIT 5 OFFSET 3;
        rest: SELECT f FROM t ORDER BY f OFFSET 10;
        none: SELECT f FROM t ORDER BY f LIMIT 0;
        per_group: SELECT g, i, s FROM (SELECT g, i, s,
          row_number() OVER (PARTITION BY g ORDER BY i{, s}) n FROM t) x WHERE n <= 2;
        tied: SELECT label, i FROM (SELECT label, i, rank() OVER (PARTITION BY label ORDER BY i) n
          FROM t JOIN dim ON dim.k = t.k) x WHERE n <= 3;
        leaders: SELECT k, sum(i) s FROM t GROUP BY k ORDER BY s DESC NULLS LAST{, k} LIMIT 2;
        """);
  }
}
