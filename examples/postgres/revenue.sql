CREATE VIEW revenue AS
SELECT heading, count(*) AS orders, sum(total) AS total, max(placed_at) AS latest
FROM orders JOIN counts_for USING (category)
GROUP BY heading;
