-- A shop's own tables, and a role for Consort. Run this as an administrator.
CREATE ROLE shop;
CREATE TABLE category (name text PRIMARY KEY, parent text REFERENCES category);
CREATE TABLE orders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  category text NOT NULL REFERENCES category,
  total numeric(10, 2) NOT NULL,
  placed_at timestamptz NOT NULL
);
ALTER TABLE category OWNER TO shop;
ALTER TABLE orders OWNER TO shop;

INSERT INTO category VALUES
  ('food', NULL), ('drinks', 'food'), ('tea', 'drinks'), ('bread', 'food');
INSERT INTO orders (category, total, placed_at) VALUES
  ('tea', 4.50, '2026-01-30 09:00Z'),
  ('tea', 9.00, '2026-01-31 10:30Z'),
  ('bread', 3.20, '2026-01-31 11:00Z');

CREATE ROLE consort LOGIN PASSWORD 'example';
CREATE SCHEMA consort AUTHORIZATION consort;
GRANT shop TO consort;
