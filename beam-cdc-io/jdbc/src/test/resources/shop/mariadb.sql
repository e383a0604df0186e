CREATE TABLE customers (
  id int AUTO_INCREMENT PRIMARY KEY,
  number bigint NOT NULL DEFAULT 1,
  email varchar(50) COLLATE utf8mb4_general_ci NOT NULL UNIQUE,
  nick varchar(9) UNIQUE,
  bio text NOT NULL,
  last_order int,
  initial char(1) GENERATED ALWAYS AS (left(nick, 1)) VIRTUAL,
  updated_at timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6));
CREATE TABLE orders (
  id int AUTO_INCREMENT PRIMARY KEY,
  customer int NOT NULL,
  status enum('new', 'paid') NOT NULL DEFAULT 'new',
  slot varchar(9),
  UNIQUE (status, slot),
  FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE);
ALTER TABLE customers ADD FOREIGN KEY (last_order) REFERENCES orders (id) ON DELETE SET NULL ON UPDATE CASCADE;
CREATE TABLE items (
  id int AUTO_INCREMENT PRIMARY KEY,
  order_id int NOT NULL,
  quantity int unsigned NOT NULL CHECK (quantity > 0),
  FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE coupons (code varchar(9) UNIQUE, worth int);
CREATE TABLE audit (id bigint AUTO_INCREMENT PRIMARY KEY, customer int) PARTITION BY HASH (id) PARTITIONS 2;
CREATE TRIGGER touch AFTER UPDATE ON customers FOR EACH ROW
  IF @beam_cdc IS NULL THEN INSERT INTO audit (customer) VALUES (NEW.id); END IF;
