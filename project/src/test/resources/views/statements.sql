-- Functions, schemas and comments.
CREATE SCHEMA IF NOT EXISTS mart;

DROP FUNCTION IF EXISTS net(numeric, numeric);
CREATE OR REPLACE FUNCTION public.net(gross numeric(6, 2), rate numeric DEFAULT 0.125) RETURNS numeric(4, 1)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT gross * (1 - net.rate); $$;
CREATE FUNCTION label(text, IN n bigint) RETURNS character varying
  AS 'SELECT concat($1, ''#'', n)' STRICT LANGUAGE 'sql';
CREATE FUNCTION label(flag boolean) RETURNS text RETURN CASE WHEN flag THEN 'yes' ELSE 'no' END;
CREATE FUNCTION mart.half(double precision) RETURNS integer BEGIN ATOMIC SELECT $1 / 2; END;
CREATE FUNCTION period(unit text, day date) RETURNS date LANGUAGE sql AS $$ SELECT day + unit::int $$;
CREATE FUNCTION matches_in_b(key bigint) RETURNS bigint STABLE LANGUAGE sql AS $$
  SELECT count(*) FROM b WHERE k = key
$$;
CREATE FUNCTION is_known(k bigint) RETURNS boolean RETURN matches_in_b(k) > 0;
CREATE FUNCTION top_j(k bigint) RETURNS bigint LANGUAGE sql AS 'SELECT j FROM c WHERE k = $1 ORDER BY j DESC';

CREATE VIEW calls AS
SELECT net(price), net(k, rate => 0.5) AS named, label(s, k), label(k > 1) AS overloaded, mart.half(x), period('7', day),
       public.net('1.25', price) AS quoted, top_j(x)
FROM a;

CREATE VIEW calls_that_read AS
WITH b AS (SELECT 1 AS k) SELECT a.k, x FROM a, b WHERE is_known(x) AND a.k >= b.k;

CREATE VIEW calls_in_groups AS
SELECT matches_in_b(k) AS matches, net(sum(price)), sum(net(price)), label(is_known(max(x))) FROM a
GROUP BY matches_in_b(k);

CREATE VIEW mart.keys AS SELECT DISTINCT k FROM public.a;
CREATE VIEW mart.joined AS SELECT mart.keys.k, keys.k + y AS more FROM mart.keys JOIN b ON b.k = keys.k;
CREATE RECURSIVE VIEW mart.countdown (n) AS TABLE mart.keys UNION SELECT n - 2 FROM countdown WHERE n > 0;

COMMENT ON VIEW mart.keys IS 'The keys of a.';
COMMENT ON COLUMN mart.joined.more IS NULL;
COMMENT ON COLUMN public.a.price IS 'In euros.';
COMMENT ON FUNCTION label(boolean) IS $$Yes; or no.$$;
