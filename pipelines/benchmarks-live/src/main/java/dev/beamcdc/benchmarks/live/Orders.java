package dev.beamcdc.benchmarks.live;

/** The SQL for the table that the trials copy. */
final class Orders {
  static final String CREATE =
      "CREATE TABLE orders (id bigint PRIMARY KEY, customer int, amount numeric(12, 2),"
          + " price float8, status text, email text, placed timestamp, payload text)";
  static final String CHECKSUM =
      "SELECT count(*) || ' ' || sum(hashtextextended(orders::text, 0)) FROM orders";

  private Orders() {}

  /** Adds open orders. The bounds of their ids are numbers or parameter markers. */
  static String insert(Object first, Object last) {
    return "INSERT INTO orders SELECT i, mod(i, 50000), i / 100.0, i / 8.0, 'open',"
        + " 'user' || i || '@example.com', timestamp '2024-05-01' + i * interval '1 second',"
        + " repeat(md5(i::text), 3) FROM generate_series(%s, %s) i".formatted(first, last);
  }

  /** Marks the first orders as paid, 100 to a transaction. */
  static String pay(int rows) {
    return """
    DO $$ BEGIN FOR low IN 1..%1$s BY 100 LOOP
      UPDATE orders SET status = 'paid', amount = amount + 1
        WHERE id BETWEEN low AND least(low + 99, %1$s);
      COMMIT;
    END LOOP; END $$"""
        .formatted(rows);
  }
}
