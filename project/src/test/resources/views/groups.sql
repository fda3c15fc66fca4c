create view totals as select count(*) as n, count(x), sum(x), avg(price), min(s), max(day) from a;
create view by_position as select k % 2 as parity, s, sum(price) from a group by 1, 2;
create view by_alias as select date_trunc('month', day)::date as month, count(*) from a group by month;
create view column_before_alias as select k / 2 as k, count(*) from a group by k;
create view over_keys as select (k + x) * 2 as twice, sum(x) / count(*) as mean from a group by k + x;
create view keys_only as select k from a group by k, s;
create view crossing as select k, sum(x) from a group by k having sum(x) > 3 and count(*) < 4;
create view having_alone as select 1 as one from a having min(x) = 0;
create view constant_total as select 1 as one from a group by ();
create view filtered as
  select k, count(*) filter (where flag) as flagged, sum(8 / y) filter (where y <> 0),
         count(distinct s) as kinds, avg(distinct y), bool_and(flag), bool_or(flag)
  from b group by k;
create view ordered as
  select k, string_agg(s, ', ' order by x desc, s) as texts,
         string_agg(distinct s, '' order by s) filter (where x > 0) as kinds,
         percentile_cont(0.5) within group (order by price) as median,
         percentile_disc(0.25) within group (order by s desc)
  from a group by k;
create view statistics as
  select stddev(x), var_pop(f), corr(f, x), regr_slope(price, f), regr_count(x, k) from a;
create view rolled_up as
  select k, s, grouping(k, s), sum(x), max(price) from a group by rollup (k, s);
create view cubed as select k, flag, y, count(*) from b group by y, cube (k, flag) having grouping(k) = 0 or y > 1;
create view repeated_sets as
  select k, j, grouping(j), sum(z) from c group by grouping sets ((k, j), k, (k), (), rollup ((k, j)));
create view distinct_sets as select k, j from c group by distinct rollup (k), rollup (k, j);
create view rolled_expression as
  select coalesce(upper(left(s, 1)), 'all') as initial, 'x' as tag, count(*) from a group by rollup (left(s, 1));
create view over_outer_join as select a.k, count(y), max(y) from a left join b using (k) group by a.k;
create view of_groups as select n, count(*) from (select count(*) as n from a group by k) g group by n;
create view gaps as
  select k, extract(day from max(day - timestamp '2024-01-01')) as longest from a group by k;
CREATE VIEW key_written_twice AS
SELECT (SELECT max(y) FROM b WHERE b.k = a.k) + 1 AS above, count(*) AS n FROM a
GROUP BY (SELECT max(y) FROM b WHERE b.k = a.k) HAVING (SELECT max(y) FROM b WHERE b.k = a.k) IS DISTINCT FROM 0;
