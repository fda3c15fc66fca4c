create view comma_join as select a.x, b.y, c.j from a, b, c where a.k = b.k and b.y = c.k;
create view shared_in_or as select x, y from a, b where (a.k = b.k and x > 1) or (b.k = a.k and flag);
create view self_join as select p.x, q.x as other from a p join a q on p.k = q.x;
create view cross_join as select x, j from a cross join c where x + j = 4;
create view left_join as select a.k, x, y from a left join b on a.k = b.k;
create view right_join as select * from a right outer join b using (k, s);
create view full_join as select * from b full join c using (k);
create view natural_join as select * from a natural left join b;
create view full_chain as select k, x, y, j from a full join b using (k) full join c using (k);
create view one_sided_conditions as
  select x, y from a left join b on a.k = b.k and x > 1 and flag;
create view full_one_sided as select y, j from b full join c on b.k = c.k and y > 1 and j < 3;
create view unequal as select x, y from a left join b on a.k = b.k and x < y;
create view either as select x, y from a left join b on a.k = b.k or x = y;
create view null_safe as select x, y from a left join b on a.k is not distinct from b.k;
create view computed_keys as select x, j from a left join c on a.k + 1 = c.k * 2;
create view mixed_types as select x, z from a left join c on a.k = c.z;
create view on_true as select y, j from b left join c on true;
create view on_false as select y, j from b full join c on false;
create view anti_by_null as select a.k, x from a left join b on a.k = b.k where b.k is null;
create view padded_constants as
  select x, one, filled from a left join (select k, 1 as one, coalesce(y, 9) as filled from b) q using (k);
create view nested_right as
  select x, y, j from a left join (b left join c on b.y = c.k) on a.k = b.k;
create view comma_binds_loosely as select x, y, j from a, b right join c on b.k = c.k where x = 1;
create view to_groups as
  select x, n from a left join (select k, count(*) as n from b group by k having count(*) > 1) g using (k);
create view subquery_in_on as
  select x, y from a left join b on a.k = b.k and y in (select j from c where c.k <> a.x);
create view lateral_top as
  select x, y from a left join lateral (select y from b where b.k = a.k order by y desc limit 2) q on true;
create view lateral_values as select x, v from a, lateral (values (k), (x + 1)) q (v);
create view long_chain as
  select a.x, b1.y, c1.j, b2.s, c2.z, b3.flag
  from a left join b b1 on b1.k = a.k and b1.flag left join c c1 on c1.k = a.x and c1.j > 2
    left join b b2 on b2.y = a.k and b2.k > 2 left join c c2 on c2.j = a.x and c2.k < 2
    left join b b3 on b3.k = a.x and not b3.flag;
create view over_views as select l.k, count(f.j) from left_join l left join full_join f using (k) group by 1;
