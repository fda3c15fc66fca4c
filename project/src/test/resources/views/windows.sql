create view ranks as
  select k, x, rank() over w, dense_rank() over w, percent_rank() over w, cume_dist() over w
  from a window w as (partition by k order by x desc);
create view numbered as
  select k, y, row_number() over (order by k, y nulls first), ntile(3) over (order by k, y nulls first) from b;
create view neighbours as
  select k, x, lag(x) over w, lead(x, 2, -1) over w, lag(x, 1, 0.5) over w as previous
  from a window w as (partition by k order by x);
create view frames as
  select k, x, sum(x) over (o rows between 1 preceding and 1 following) as near,
         last_value(x) over (o rows between unbounded preceding and unbounded following),
         nth_value(x, 2) over o, min(x) over (o rows 2 preceding), first_value(x) over o
  from a window p as (partition by k), o as (p order by x);
create view ranges as
  select day, price, count(*) over (order by day range between interval '20 days' preceding and current row),
         sum(price) over (order by price range between 0.5 preceding and 1 following),
         max(price) over (order by day range interval '1' month preceding)
  from a;
create view two_partitions as
  select k, s, price / nullif(sum(price) over (partition by k), 0) as share,
         count(*) filter (where x > 1) over (partition by s), avg(x) over ()
  from a;
create view over_groups as
  select k, sum(x), rank() over (order by sum(x) desc), sum(sum(x)) over (order by k) as running
  from a group by k;
create view only_a_count as select count(*) over () from c;
create view best_per_key as
  select k, x from (select k, x, row_number() over (partition by k order by x desc) as n from a) q where n = 1;
create view best_two as
  with ranked as (select k, y, rank() over (partition by k order by y) as r from b)
  select * from ranked where r <= 2;
create view then_distinct as select distinct k, max(y) over (partition by k) from b;
create view then_limited as select k, x from a order by sum(x) over (partition by k) desc, k, x limit 4;
create view beside_subquery as
  select k, rank() over (order by (select count(*) from b where b.k = a.k)), (select max(j) from c) from a;
create view correlated as
  select x, r from a, lateral (select rank() over (order by y) as r from b where b.k = a.k) q;
create view read_twice as
  with n as (select k, x, row_number() over (partition by k order by x) as n from a)
  select p.k, p.x, q.x as next from n p left join n q on q.k = p.k and q.n = 2 where p.n < 2;
