-- The application goes about its work, knowing nothing of Consort.
INSERT INTO category VALUES ('coffee', 'drinks');
INSERT INTO orders (category, total, placed_at) VALUES ('coffee', 7.00, '2026-02-01 08:15Z');
DELETE FROM orders WHERE id = 1;
