-- The rows of b are the edges of a graph with cycles and repeats. Those with k < y have no cycle.
CREATE VIEW reachable AS
WITH RECURSIVE reach (origin, node) AS (
  SELECT k, y FROM b UNION SELECT DISTINCT origin, y FROM reach JOIN b ON b.k = node)
SELECT * FROM reach;

CREATE VIEW all_ways AS
WITH RECURSIVE way AS (
  SELECT k AS node FROM a UNION ALL SELECT y FROM b, way WHERE k = node AND k < y)
SELECT node, count(*) AS ways FROM way GROUP BY node;

CREATE VIEW bounded_walks AS
WITH RECURSIVE walk (node, depth, trail, cost) AS (
  SELECT k, 0, coalesce(s, '?'), 0::numeric FROM a WHERE x > 1
  UNION ALL
  SELECT c.j, depth + 1, trail || '/' || c.j, cost + z FROM walk JOIN c ON c.k = node WHERE depth < 3)
SELECT * FROM walk;

CREATE VIEW interest AS
WITH RECURSIVE grown AS (
  SELECT price::numeric AS worth, day, 0 AS years FROM a
  UNION ALL SELECT worth * 1.1, day + 365, years + 1 FROM grown WHERE years < 3)
SELECT * FROM grown;

CREATE VIEW ends_in_null AS
WITH RECURSIVE later AS (SELECT n FROM chain), starts AS (SELECT k FROM a UNION SELECT 0),
  chain (n) AS (
    TABLE starts
    UNION ALL
    SELECT c.j FROM chain LEFT JOIN (SELECT * FROM c WHERE k < j) c ON c.k = n
    WHERE n IS NOT NULL AND NOT EXISTS (SELECT FROM b WHERE y = n AND flag))
SELECT * FROM later;

CREATE VIEW for_each_row AS
SELECT k, x, (
  WITH RECURSIVE near (node) AS (
    SELECT a.k UNION SELECT y FROM (SELECT * FROM b WHERE NOT EXISTS (SELECT FROM c WHERE j = a.x)) b, near
    WHERE b.k = node AND y IS DISTINCT FROM a.x)
  SELECT count(*) FROM near) AS near,
  counted.*
FROM a LEFT JOIN LATERAL (
  WITH RECURSIVE up (n) AS (VALUES (1::bigint), (1) UNION ALL SELECT n + 1 FROM up WHERE n < x)
  SELECT * FROM up WHERE n > 1) counted ON true;

CREATE VIEW constant_count AS
WITH RECURSIVE n (i) AS (WITH one AS (SELECT 1) TABLE one UNION ALL SELECT i + 1 FROM n WHERE i < 5) TABLE n;
