-- PostgreSQL's spelling and precedence.
CREATE VIEW precedence AS
SELECT k + price::int AS cast_first, -price::int AS signed, s || k + 1 || 'x' AS joined,
       2 * x ^ 2 AS power, - x ^ 2 AS negated, s || 'x' LIKE 'a%' AS liked, s ~ '^a' || 'n' AS matched,
       NOT k = x IS NULL AS tested, k - -1 AS minus, k<-1 AS less, k*-1 AS times, k / 2 * 2. AS halved
FROM a;

CREATE VIEW names (first) AS
SELECT k, x AS order, s "Quoted ""Name""", day AS date, f value, a.price AS end, 1 AS user, 2 AS year,
       k::text, 1::int, lower(s), CASE WHEN k > 1 THEN 1 END, k + 1, (SELECT max(y) FROM b),
       EXISTS (SELECT 1 FROM b), trim(s), extract(month FROM day), coalesce(x, 0)
FROM public.a;

CREATE VIEW keywords AS
SELECT n.order, n.end, date, value + year AS rows, "Quoted ""Name""" range, first AS filter
FROM names n WHERE first BETWEEN 0 AND 3 ORDER BY date DESC NULLS LAST;

CREATE VIEW casts AS
SELECT CAST(k AS double precision) / 3 AS c1, price::numeric(4, 1) AS c2, s::varchar(2) AS c3,
       round(f::numeric / 3, 2) AS c4, k::numeric / 3 AS c5, day::timestamp without time zone AS c6,
       (k::text || '1')::bigint AS c7, CAST(CAST(x AS text) AS character varying) AS c8,
       '1.50'::numeric AS c9, NULL::int + k AS c10, (k > 1)::int AS c11
FROM a;

CREATE VIEW literals AS
SELECT E'tab\there\'s é' AS l1, $$it's; -- text$$ AS l2, 'a''b /* c */ 日本' AS l3, 1e3 / 3 AS l4,
       .5 + k AS l5, 1e39 > f AS l6, -9223372036854775808 AS l7, k = '2' AS l8, price > '0.505' AS l9,
       k IN ('1', '2') AS l10, day >= '2024-03-01' AS l11, NULL AS l12, true AS l13
FROM a;

CREATE VIEW times AS
SELECT day + INTERVAL '1 month' AS t1, day - interval '3' day AS t2, day - DATE '2024-01-01' AS t3,
       date_trunc('month', day)::date AS t4, extract(dow FROM day) AS t5, day + k * '1 day'::interval AS t6,
       extract(epoch FROM day - TIMESTAMP '2024-01-01 12:00:00') AS t7, to_char(day, 'YYYY-MM') AS t8
FROM a;

CREATE VIEW keyword_functions AS
SELECT substring(s FROM 2 FOR 2) AS f1, substring(s FOR 2) AS f2, position('n' IN s) AS f3,
       trim(LEADING 'a' FROM s) AS f4, trim(BOTH FROM s || ' ') AS f5, trim(s, 'at') AS f6,
       overlay(s PLACING '_' FROM 2) AS f7, left(s, 1) || right(s, 1) AS f8, pg_catalog.upper(s) = 'ANT' AS f9
FROM a;

CREATE VIEW predicates AS
SELECT k ISNULL AS p1, k NOTNULL AS p2, y NOT BETWEEN SYMMETRIC 3 AND k AS p3, flag IS UNKNOWN AS p4,
       flag IS NOT FALSE AS p5, k IS DISTINCT FROM y AS p6, s NOT ILIKE 'B%' AS p7,
       s LIKE 'o!''%' ESCAPE '!' AS p8, s SIMILAR TO '(a|B)%' AS p9, s !~* 'BEE' AS p10,
       k NOT IN (1, y) AS p11, (k, y) IN ((1, 2), (3, 3)) AS p12, (k, y) <> (1, 2) AS p13,
       k = ANY (ARRAY[1, 2]) AS p14, s <> ALL (ARRAY['ant'::text]) AS p15, s COLLATE "C" < 'a' AS p16,
       CASE k WHEN 1 THEN 'one' WHEN y THEN 'same' END AS p17, k != y AS p18, s NOT SIMILAR TO 'a%' AS p19
FROM b;

-- As pg_dump writes a view.
CREATE VIEW public.dumped AS
 SELECT a.k,
    (sum((a.price * (b.y)::numeric)))::numeric(12,2) AS total
   FROM ((public.a
     JOIN public.b ON ((a.k = b.k)))
     LEFT JOIN public.c ON (((c.k = b.k) AND (c.z > (0)::numeric))))
  WHERE ((a.s ~~ '%'::text) OR (NOT b.flag))
  GROUP BY a.k;

CREATE OR REPLACE VIEW "Mixed Case" AS (
  WITH w (n) AS MATERIALIZED (SELECT k, x FROM a), a AS NOT MATERIALIZED (SELECT n + x AS m FROM w)
  SELECT w.*, m FROM w, a WHERE n = m
);

CREATE VIEW constant_rows AS
SELECT * FROM (VALUES (1, 'one', NULL), (2.5, NULL, DATE '2024-01-01')) v (n) UNION ALL SELECT 3, 'x', '2024-02-02';

CREATE VIEW constant_nothing AS SELECT k FROM a WHERE false;
CREATE VIEW whole_table AS TABLE c;
CREATE VIEW without_from AS SELECT '5' AS n WHERE NOT EXISTS (SELECT FROM a WHERE k = 1);
CREATE VIEW quoted_numbers AS SELECT CASE WHEN k > 1 THEN k ELSE '2' END FROM a UNION SELECT '5';

CREATE VIEW constant_brackets AS
SELECT CAST('abc' AS text) AS b1, CAST('12' AS int) AS b2, ('abc') AS b3, ((')')) || ('x') AS b4, (7) / 2 AS b5,
       CAST(7 AS int) / 2 AS b6, CAST('2024-01-31' AS date) AS b7, (-7) / (2) AS b8, (1e39) > 0 AS b9,
       CAST(1 AS text) AS b10, ('1.50')::numeric AS b11, CAST(7 AS bool) AS b12;

CREATE VIEW own_aggregates AS
SELECT k, (SELECT count(*) FILTER (WHERE y <> x) FROM b) AS mixed, (SELECT sum(x) FILTER (WHERE y > 0) FROM b) AS filtered,
       (SELECT sum((SELECT x + y)) FROM b) AS nested, (SELECT sum((SELECT max(j) FROM c)) FROM b) AS closed
FROM a;

CREATE VIEW loose_ends AS
SELECT k IS NULL::int AS e1, k IN (1, 2) || 'x' AS e2, flag = NOT k > y AS e3, flag IS DISTINCT FROM k = y AS e4,
       k BETWEEN 1 AND 2 AND flag AS e5, k OPERATOR(pg_catalog.+) 1 * 2 AS e6, s || '' LIKE 'a%' ESCAPE '!' = flag AS e7,
       position('n' IN (s) || 'n') AS e8, "position"(s, 'n') AS e9, substring(s FOR 2 FROM 2) AS e10, - - k AS e11
FROM b;

CREATE VIEW brackets AS
SELECT ((SELECT 1) + k) AS q1, ((SELECT 1) UNION SELECT 1) AS q2, coalesce((SELECT min(y) FROM b)) AS q3,
       k IN ((SELECT y FROM b)) AS q4, k IN ((SELECT 1), 2) AS q5, (VALUES (1)), (SELECT DISTINCT ON (j) j FROM c LIMIT 0)
FROM a;

CREATE VIEW cut_after_sorting AS (SELECT k FROM a LIMIT 2) ORDER BY k DESC;
CREATE VIEW uncut AS SELECT k FROM ONLY a ORDER BY k USING > LIMIT ALL OFFSET NULL;
CREATE VIEW collated AS SELECT reverse(s) AS s FROM a ORDER BY s COLLATE "C" DESC FETCH FIRST (1 + 1) ROWS ONLY;
CREATE VIEW named_join AS SELECT j.n, j.y FROM (a JOIN b USING (k, s)) j (n);
CREATE VIEW named_using AS SELECT shared.k FROM a FULL JOIN b USING (k) AS shared;
CREATE VIEW nested_joins AS SELECT x, y, z FROM a LEFT JOIN b JOIN c ON b.k = c.k ON a.k = b.k;

CREATE VIEW written_arrays AS
SELECT s = ANY ((ARRAY['ant'::character varying, 'Bee'])::text[]) AS a1, k = ANY ('{1, 2,NULL}'::int[]) AS a2,
       s <> ALL ('{"ant hill","",o''é}') AS a3, k > ALL (ARRAY[1, y]) AS a4, s NOT ILIKE ANY (ARRAY['a%', 'b%']) AS a5,
       k = ANY ('{}') AS a6, s ~ ALL (ARRAY['a', 'l$']) AS a7
FROM b;

CREATE VIEW interval_units AS
SELECT day + '3 days'::interval day AS i1, day + INTERVAL '2' HOUR AS i2, day - '1'::interval year AS i3,
       day + INTERVAL '1 year 2 months' YEAR TO MONTH AS i4, day + INTERVAL '1.5' SECOND AS i5
FROM a;
