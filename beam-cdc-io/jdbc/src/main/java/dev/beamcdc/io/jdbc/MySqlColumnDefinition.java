package dev.beamcdc.io.jdbc;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column as SHOW CREATE TABLE defines it. MODIFY forgets whatever it does not repeat, such as a
 * default or AUTO_INCREMENT.
 *
 * @param type with its character set and collation
 */
record MySqlColumnDefinition(String name, String type, String attributes) {
  private static final Pattern TYPE =
      Pattern.compile(
          "\\w+(\\((?:'(?:[^'\\\\]++|\\\\.)*+'|[^')]++)*+\\))?( unsigned)?( zerofill)?"
              + "(?<collation>( CHARACTER SET \\w+)?( COLLATE \\w+)?)");

  /** The table's name and the column's are quoted. */
  static MySqlColumnDefinition read(TargetConnection connection, String table, String column)
      throws SQLException {
    String start = "  " + column + " ";
    String definition =
        connection
            .query("SHOW CREATE TABLE " + table, row -> row.getString(2))
            .get(0)
            .lines()
            .filter(line -> line.startsWith(start))
            .map(line -> line.substring(start.length()).replaceFirst(",$", ""))
            .findFirst()
            .orElse("");
    Matcher type = TYPE.matcher(definition);
    if (!type.lookingAt()) {
      throw new TransactionException(SqlError.ALTERED);
    }
    return new MySqlColumnDefinition(column, type.group(), definition.substring(type.end()));
  }

  /** Its clauses for a character set and a collation, if it has any. */
  String collation() {
    Matcher parts = TYPE.matcher(type);
    return parts.matches() ? parts.group("collation") : "";
  }

  MySqlColumnDefinition withType(String other) {
    return new MySqlColumnDefinition(name, other, attributes);
  }

  MySqlColumnDefinition nullable() {
    return new MySqlColumnDefinition(name, type, attributes.replaceFirst("^ NOT NULL", " NULL"));
  }

  String modify(String table) {
    return "ALTER TABLE " + table + " MODIFY " + name + " " + type + attributes;
  }
}
