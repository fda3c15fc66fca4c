-- What only SQL has, and is spelt out with other operators and functions.
CREATE VIEW rows_in_order AS
SELECT (k, y) < (2, 2) AS r1, (k, s, y) <= (y, 'ant', 1) AS r2, ROW(s, k) > ROW('Bee', '1') AS r3,
       (flag, k) >= (true, y) AS r4, (k, y) IS NULL AS r5, (k, y) IS NOT NULL AS r6,
       (k, s) IS DISTINCT FROM (y, 'ant') AS r7, (k, NULL::int) IS NOT DISTINCT FROM (1, y) AS r8,
       (k, y) BETWEEN (1, 2) AND (3, 0) AS r9, (k, y) NOT BETWEEN SYMMETRIC (3, k) AND (1, 1) AS r10
FROM b;

CREATE VIEW rows_and_subqueries AS
SELECT (k, x) = (SELECT k, min(y) FROM b WHERE b.k = a.k GROUP BY k) AS same,
       (k, x) < (SELECT k, j FROM c ORDER BY k DESC, j LIMIT 1) AS before
FROM a;
CREATE VIEW rows_any AS SELECT k, x, (k, x) > ANY (SELECT k, j FROM c) AS later FROM a;
CREATE VIEW rows_all AS SELECT k, x, (k, x) = ALL (SELECT k, j FROM c WHERE j > 2) AS each FROM a;

CREATE VIEW periods AS
SELECT (one.day::timestamp, other.day::timestamp) OVERLAPS (timestamp '2024-02-20', interval '20 days'),
       (other.day::timestamp, one.x * interval '10 days') OVERLAPS (one.day::timestamp, other.day::timestamp) AS shifted,
       (one.day, date '2024-03-01') OVERLAPS (other.day, other.day) AS of_dates
FROM a one, a other;

CREATE VIEW buckets AS
SELECT width_bucket(price, 0, 2.5, 5) AS w1, width_bucket(f, 3, -0.5, 7) AS w2, width_bucket(k, 1, 4, (x + 1)::int) AS w3,
       width_bucket(price, 3.25, k - 5, 4) AS w4, date_bin('7 days', day::timestamp, timestamp '2024-03-03 12:00') AS d1,
       date_bin((x + 1) * interval '100 minutes 0.5 seconds', day::timestamp, timestamp '2001-01-01') AS d2
FROM a;

CREATE VIEW formatted AS
SELECT format('%s is %s%%, %L or %1$L', s, k, flag) AS f1, format('[%5s|%-5s|%2$-4L|%2s]', s, y, s) AS f2,
       format('plain') AS f3, quote_literal(s || '\') AS q1, quote_nullable(s) AS q2, quote_literal(flag) AS q3,
       num_nulls(k, s, flag) AS n1, num_nonnulls(k, NULL) AS n2, regexp_substr(s, '(n)t ?') AS m1, s ^@ 'an' AS m2
FROM b;

CREATE VIEW made AS
SELECT make_timestamp(2024, k::int + 1, 28, 20 + x::int, 0, 0) AS m1, make_timestamp(2024, 1, 1, 1, 59, f + 1.125) AS m2,
       day + make_interval(days => x::int) AS m3, day - make_interval(1, secs => f, weeks => 2) AS m4
FROM a;
