CREATE VIEW totals AS
SELECT shop, count(*) AS sales, sum(amount) AS total, avg(amount) AS mean, min(day) AS first, max(at) AS last,
       bool_and(paid) AS settled, sum(weight) AS weight, round(var_samp(id)::numeric, 4) AS spread,
       count(*) FILTER (WHERE paid) AS paid
FROM sale GROUP BY shop;

CREATE VIEW holistic AS
SELECT shop, count(DISTINCT day) AS days, percentile_cont(0.5) WITHIN GROUP (ORDER BY weight) AS median,
       string_agg(id::text, '+' ORDER BY id) AS ids, round(corr(weight, id)::numeric, 4) AS fit
FROM sale GROUP BY shop;

CREATE VIEW rolled AS
SELECT shop, date_trunc('month', day) AS month, grouping(shop) AS whole, sum(amount) AS total
FROM sale GROUP BY ROLLUP (shop, date_trunc('month', day));

CREATE VIEW running AS
SELECT id, rank() OVER (PARTITION BY shop ORDER BY day) AS place, lag(amount) OVER (ORDER BY id) AS before,
       sum(amount) OVER (PARTITION BY shop ORDER BY id ROWS 1 PRECEDING) AS recent
FROM sale;

CREATE VIEW largest AS SELECT id, amount FROM sale WHERE amount IS NOT NULL ORDER BY amount DESC LIMIT 2 OFFSET 1;

CREATE VIEW latest AS SELECT DISTINCT ON (shop) shop, day + interval '1 month' AS due FROM sale ORDER BY shop, day DESC;

CREATE VIEW noted AS
SELECT e.child, n.tags, (SELECT count(*) FROM ancestor a WHERE a.term = e.child) AS above
FROM edge e FULL JOIN note n ON n.term = e.child
WHERE e.child NOT IN (SELECT term FROM leaf) OR n.tags LIKE '%|%';

CREATE VIEW inner_terms AS SELECT parent FROM edge EXCEPT ALL SELECT DISTINCT term FROM note;
