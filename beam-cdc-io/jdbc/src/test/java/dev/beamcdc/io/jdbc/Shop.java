package dev.beamcdc.io.jdbc;

import com.google.common.collect.Sets;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * A constrained database that is changed at random. Its log is what each statement did to its
 * tables.
 */
final class Shop {
  static final List<String> TABLES = List.of("customers", "orders", "items", "coupons", "audit");

  /** Each # is a small number, so that values are often handed from one row to another. */
  private static final List<String> STATEMENTS =
      List.of(
          "INSERT INTO customers (email, nick, bio) VALUES ('e#', 'n#', 'b#')",
          "UPDATE customers SET email = 'E#' WHERE email = 'e#'",
          "UPDATE customers SET email = 'e#', nick = 'N#' WHERE email = 'e#'",
          "UPDATE customers SET bio = 'b#', number = DEFAULT WHERE email = 'e#'",
          "UPDATE customers SET last_order = (SELECT MAX(id) FROM orders) WHERE email = 'e#'",
          "DELETE FROM customers WHERE email = 'e#' AND # < 3",
          "INSERT INTO orders (customer, slot) SELECT id, '[#,9)' FROM customers WHERE email = 'e#'",
          "UPDATE orders SET status = 'paid' WHERE id % 7 = #",
          "UPDATE orders SET slot = NULL, id = id + 1000 WHERE id % 7 = #",
          "INSERT INTO items (order_id, quantity) SELECT id, 1 + # FROM orders WHERE id % 7 = #",
          "INSERT INTO coupons VALUES ('c#', #)",
          "UPDATE coupons SET code = 'c#', worth = # WHERE code = 'c#'");

  final Database database;
  final List<ChangeBatch> log = new ArrayList<>();

  private final Map<String, TableSchema> schemas = new HashMap<>();
  private final Map<String, Map<Object, List<Object>>> rows = new HashMap<>();

  private long place;

  Shop(Target target) throws IOException {
    database = target.server().newDatabase();
    String schema =
        Files.readString(
            Path.of("src/test/resources/shop", target.name().toLowerCase(Locale.ROOT) + ".sql"));
    database.execute(schema.strip().split(";\n"));
  }

  void trade(Random random, int statements) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      for (int i = 0; i < statements; i++) {
        String sql = STATEMENTS.get(random.nextInt(STATEMENTS.size()));
        if (changesRows(
            statement,
            Pattern.compile("#").matcher(sql).replaceAll(any -> "" + random.nextInt(7)))) {
          for (String table : TABLES) {
            logChanges(table, read(statement, table));
          }
        }
      }
    }
  }

  private static boolean changesRows(Statement statement, String sql) throws SQLException {
    try {
      return statement.executeUpdate(sql) > 0;
    } catch (SQLException e) {
      if (!e.getSQLState().startsWith("23")) {
        throw e;
      }
      return false;
    }
  }

  /** By key, or by the whole row in the table that has none. */
  private Map<Object, List<Object>> read(Statement statement, String table) throws SQLException {
    Map<Object, List<Object>> found = new LinkedHashMap<>();
    try (ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
      List<Field> fields = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        fields.add(Field.of(result.getMetaData().getColumnName(i), DataType.STRING));
      }
      boolean hasKey = fields.get(0).name().equals("id");
      schemas.put(table, TableSchema.of(fields).withPrimaryKey(hasKey ? List.of("id") : List.of()));
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= fields.size(); i++) {
          row.add(result.getString(i));
        }
        found.put(hasKey ? row.get(0) : row, row);
      }
    }
    return found;
  }

  private void logChanges(String table, Map<Object, List<Object>> now) {
    Map<Object, List<Object>> earlier = rows.getOrDefault(table, Map.of());
    Sets.difference(earlier.keySet(), now.keySet())
        .forEach(key -> add(table, Operation.DELETE, earlier.get(key), null));
    now.forEach(
        (key, row) -> {
          List<Object> old = earlier.get(key);
          if (old == null) {
            add(table, Operation.INSERT, null, row);
          } else if (!old.equals(row)) {
            // As PostgreSQL leaves out a large value that did not change.
            List<Object> logged = new ArrayList<>(row);
            int bio = schemas.get(table).indexOf("bio");
            if (bio >= 0 && old.get(bio).equals(row.get(bio))) {
              logged.set(bio, Changes.ABSENT);
            }
            add(table, Operation.UPDATE, null, logged);
          }
        });
    rows.put(table, now);
  }

  private void add(String table, Operation operation, List<Object> before, List<Object> after) {
    log.add(
        Changes.change(
            TableId.of(table), schemas.get(table), operation, before, after, Changes.at(++place)));
  }
}
