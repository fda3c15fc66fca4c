-- Subtotals by region, and a grand total. Counts and exact sums move by the change alone.
CREATE VIEW revenue AS
SELECT region, category, grouping(region, category) AS level,
       count(*) AS sales, sum(amount) AS revenue
FROM sale
JOIN store ON store.id = sale.store
JOIN product ON product.id = sale.product
GROUP BY ROLLUP (region, category);

-- No change says how a median moves, so the months and regions that it touches are read again.
CREATE VIEW typical_sale AS
SELECT CAST(date_trunc('month', day) AS date) AS month, region,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) AS median,
       max(amount) AS largest
FROM sale
JOIN store ON store.id = sale.store
GROUP BY 1, 2;

-- How many more items a sale holds per point of discount.
CREATE VIEW discount_effect AS
SELECT category,
       regr_slope(quantity, discount) AS items_per_point,
       regr_r2(quantity, discount) AS fit
FROM sale
JOIN product ON product.id = sale.product
GROUP BY category;
