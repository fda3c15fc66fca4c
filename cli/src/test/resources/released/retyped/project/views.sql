CREATE VIEW share AS SELECT sum(CASE WHEN paid THEN 1 ELSE 0 END) / count(*) AS paid FROM visit;
CREATE VIEW typed AS SELECT price::numeric, to_timestamp(at) AS at FROM visit;
CREATE VIEW alike AS SELECT sum(paid::int::bigint) / count(*) AS paid FROM visit;
