create view semi as select k, x from a where exists (select * from b where b.k = a.k and flag);
create view anti as select k, x from a where not exists (select 1 from b where b.k = a.k and y <> x);
create view uncorrelated as select k from a where exists (select 1 from b where y > 2) or x = 1;
create view in_list as select k, x from a where k in (select y from b);
create view not_in as select k, x from a where k not in (select y from b where flag);
create view not_in_correlated as select k, x from a where x not in (select y from b where b.k = a.k);
create view three_valued as
  select k, k in (select y from b where not flag) as one, (k, x) not in (select k, j from c) as two from a;
create view quantified as
  select x, x > all (select y from b where b.k = a.k) as above, x <= any (select z from c) as below from a;
create view differs as select k, flag <> any (select flag from b o where o.k = b.k) as mixed from b;
create view above_average as select k, x from a where x > (select avg(y) from b);
create view count_of_none as
  select k, (select count(*) from b where b.k = a.k) as n, (select sum(z) from c where c.j = a.x) from a;
create view count_is_zero as select k from a where (select count(*) from b where b.k = a.k and flag) = 0;
create view running as select k, (select sum(x) from a o where o.k <= a.k) from a;
create view outer_in_aggregate as select k, (select max(y + a.x) from b where b.k = a.k) from a;
create view having_inside as
  select k, (select count(*) from b where b.k = a.k having count(*) < 2) as few from a;
create view latest as select k, (select s from b where b.k = a.k order by y desc, s limit 1) from a;
create view lookup as
  select k, (select n from (select k, max(y) as n from b group by k) g where g.k + 0 = a.k) from a;
create view single as select k, (select distinct b.k from b where b.k = a.x) as found from a;
create view two_levels as
  select k, x from a where not exists (
    select 1 from b where b.k = a.k and not exists (select 1 from c where c.k = b.y and c.j <> a.x));
create view in_having as
  select k, sum(x) from a group by k having count(*) > (select count(*) from b where b.k = a.k);
create view in_aggregate as select sum((select count(*) from c where c.k = a.k)) from a;
create view in_group_by as
  select exists (select 1 from b where b.k = a.k) as known, count(*) from a group by 1;
create view correlated_union as
  select k, x from a where x in (select y from b where b.k = a.k union select j from c where c.k > a.k);
create view correlated_with as
  select k, (with near as (select y from b where b.k = a.k) select count(*) from near p, near q) from a;
create view correlated_rollup as
  select x, y, n, g from a,
    lateral (select y, count(*) as n, grouping(y) as g from b where b.k = a.k group by rollup (y)) q;

-- None of these may fail, though each would on rows that it is not asked about.
create view guarded_by_case as
  select case when x <> 0 then (select sum(y / x) from b) end as total,
         case when x = 0 then null else 4 / x in (select y from b) end as found
  from a;
create view guarded_by_key as
  select k, (select sum(8 / b.k) from b where b.k = a.k) from a where k <> 0;
create view guarded_by_or as select k, x from a where x = 0 or exists (select 1 from b where y / x = 1);
create view guarded_outside as select k, x from a where x <> 0 and 4 / x not in (select y from b where flag);
