package dev.beamcdc.benchmarks.live;

import dev.beamcdc.io.testdb.DatabaseServer;
import java.util.List;

/** A server whose log is read, with the SQL that gives it a backlog of orders. */
enum LogServer {
  POSTGRES("PostgreSQL", Orders.CREATE),
  MARIADB(
      "MariaDB",
      "CREATE TABLE orders (id bigint PRIMARY KEY, customer int, amount decimal(12, 2),"
          + " price double, status varchar(20), email varchar(100), placed datetime(6),"
          + " payload text)");

  private static final String MARIADB_INSERT =
      "INSERT INTO orders SELECT i, mod(i, 50000), i / 100.0, i / 8.0, 'open',"
          + " concat('user', i, '@example.com'), timestamp '2024-05-01 00:00:00' + interval i second,"
          + " repeat(md5(i), 3) FROM (SELECT n * 100 + seq AS i FROM seq_1_to_100) ids";
  private static final String MARIADB_PAY =
      "UPDATE orders SET status = 'paid', amount = amount + 1"
          + " WHERE id BETWEEN n * 100 + 1 AND n * 100 + 100";

  final String title;
  final String createTable;

  LogServer(String title, String createTable) {
    this.title = title;
    this.createTable = createTable;
  }

  DatabaseServer start() {
    return this == POSTGRES ? DatabaseServer.newPostgres() : DatabaseServer.newMariadb();
  }

  /** Inserts so many hundreds of orders, and then updates each, 100 to a transaction. */
  List<String> backlog(int hundreds) {
    if (this == POSTGRES) {
      return List.of(
          "DO $$ BEGIN FOR n IN 0..%s LOOP %s; COMMIT; END LOOP; END $$"
              .formatted(hundreds - 1, Orders.insert("n * 100 + 1", "n * 100 + 100")),
          Orders.pay(hundreds * 100),
          "VACUUM ANALYZE orders",
          "CHECKPOINT");
    }
    String loop = "FOR n IN 0..%s DO %s; END FOR";
    return List.of(
        loop.formatted(hundreds - 1, MARIADB_INSERT), loop.formatted(hundreds - 1, MARIADB_PAY));
  }
}
