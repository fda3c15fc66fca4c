-- Functions that give rows.
CREATE VIEW ranges_of_rows AS
SELECT a.k, up.*, down FROM a, generate_series(k, x + 1) WITH ORDINALITY up, generate_series(price, 0, -1.25) AS down;

CREATE VIEW calendar AS
SELECT week::date, count(a.day) AS seen
FROM generate_series((SELECT min(day)::timestamp FROM a), (SELECT max(day) FROM a), '7 days 1 hour') week
LEFT JOIN a ON a.day BETWEEN week - interval '7 days' AND week GROUP BY 1;

CREATE VIEW monthly AS
SELECT day, m, n FROM a
LEFT JOIN LATERAL generate_series(day::timestamp, '2024-04-01', (x + 1) * interval '1 month') WITH ORDINALITY AS s (m, n)
  ON n > 1;

CREATE VIEW listed AS SELECT k, count(*), generate_series(1, max(y), 2) * 10 AS step FROM b GROUP BY k;
CREATE VIEW unpivoted AS SELECT k, u.* FROM a, unnest(ARRAY[x, price, '7', NULL]) WITH ORDINALITY u (value);

CREATE VIEW constant_series AS
SELECT generate_series(10, -2000, -7) UNION ALL SELECT unnest('{1,1}'::int[])
UNION ALL SELECT * FROM generate_series(9223372036854775806, 9223372036854775807) UNION ALL SELECT generate_series(2, 1);
