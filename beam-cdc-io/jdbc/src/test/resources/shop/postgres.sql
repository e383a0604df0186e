CREATE EXTENSION citext;
CREATE EXTENSION btree_gist;
CREATE TYPE status AS ENUM ('new', 'paid');
CREATE DOMAIN quantity AS integer NOT NULL CHECK (VALUE > 0);
CREATE TABLE customers (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  number bigint GENERATED ALWAYS AS IDENTITY,
  email citext NOT NULL UNIQUE,
  nick text,
  bio text NOT NULL,
  last_order integer,
  initial text GENERATED ALWAYS AS (left(nick, 1)) STORED,
  updated_at timestamp NOT NULL DEFAULT clock_timestamp());
CREATE UNIQUE INDEX ON customers (lower(nick)) WHERE nick <> 'n0';
CREATE TABLE orders (
  id serial PRIMARY KEY,
  customer integer NOT NULL REFERENCES customers ON DELETE CASCADE,
  status status NOT NULL DEFAULT 'new',
  slot int4range,
  EXCLUDE USING gist (status WITH =, slot WITH &&));
ALTER TABLE customers ADD FOREIGN KEY (last_order) REFERENCES orders ON DELETE SET NULL ON UPDATE CASCADE;
CREATE TABLE items (
  id serial PRIMARY KEY,
  order_id integer NOT NULL REFERENCES orders ON DELETE CASCADE ON UPDATE CASCADE,
  quantity quantity) PARTITION BY HASH (id);
CREATE TABLE items_0 PARTITION OF items FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE items_1 PARTITION OF items FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE coupons (code text UNIQUE, worth integer);
CREATE TABLE audit (id bigserial PRIMARY KEY, customer integer);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN NEW.updated_at = clock_timestamp(); INSERT INTO audit (customer) VALUES (NEW.id); RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION touch();
