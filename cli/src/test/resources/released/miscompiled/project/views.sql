CREATE VIEW tagged AS SELECT id, CAST('abc' AS text) AS tag FROM note;
CREATE VIEW tags AS SELECT tag, count(*) AS notes FROM tagged GROUP BY tag;
