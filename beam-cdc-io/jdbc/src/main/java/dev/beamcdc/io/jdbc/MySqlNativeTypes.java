package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.types.DataType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of MySQL and MariaDB, with their collations. Text in a key is compared exactly. */
final class MySqlNativeTypes implements NativeTypes {
  /** In each list, a type holds all values of those before it. */
  private static final List<List<String>> WIDENINGS =
      List.of(
          List.of("tinyint", "smallint", "mediumint", "int", "bigint"),
          List.of(
              "tinyint unsigned",
              "smallint unsigned",
              "mediumint unsigned",
              "int unsigned",
              "bigint unsigned"),
          List.of("char", "varchar", "text", "mediumtext", "longtext"),
          List.of("tinytext", "text", "mediumtext", "longtext"),
          List.of("varbinary", "blob", "mediumblob", "longblob"),
          List.of("tinyblob", "blob", "mediumblob", "longblob"));

  private static final Pattern WORDS = Pattern.compile("\\w*( unsigned)?");

  private final TargetConnection connection;
  private final boolean isMariaDb;
  private final String exactCollation;
  private final Map<String, Boolean> hasCollation = new HashMap<>();

  MySqlNativeTypes(TargetConnection connection, boolean isMariaDb, String exactCollation) {
    this.connection = connection;
    this.isMariaDb = isMariaDb;
    this.exactCollation = exactCollation;
  }

  @Override
  public Optional<Type> find(Column column) throws SQLException {
    String name = column.isFrom(NativeType.MYSQL) ? widestName(column.types()) : null;
    if (name == null || !WORDS.matcher(name).matches()) {
      return Optional.empty();
    }
    String collation = collation(column);
    boolean keepsCharset =
        column.types().stream()
            .allMatch(type -> charset(type.collation()).equals(charset(collation)));
    boolean inKey = column.keyColumns() > 0;
    Set<List<Integer>> sizes = column.types().stream().map(NativeType::sizes).collect(toSet());
    int longest = sizes.stream().flatMap(List::stream).max(Integer::compare).orElse(0);
    String sized = name + "(" + longest + ")";
    String sqlType =
        switch (name) {
          case "char", "varchar", "varbinary" ->
              inKey && longest > MySqlTypes.keyLength(column.keyColumns()) ? null : sized;
          case "bit" -> sized;
          case "binary", "decimal" ->
              sizes.size() > 1
                  ? null
                  : name + "(" + Joiner.on(',').join(column.newest().sizes()) + ")";
          case "time", "datetime" -> longest == 0 ? name : sized;
          // A server may give a TIMESTAMP that is NOT NULL a default of its own.
          case "timestamp" -> inKey ? null : longest == 0 ? name : sized;
          case "tinyint" -> sizes.equals(Set.of(List.of(1))) ? sized : name;
          // Their lengths count bytes.
          case "tinytext", "text", "mediumtext", "longtext" -> inKey || !keepsCharset ? null : name;
          case "tinyblob", "blob", "mediumblob", "longblob" -> inKey ? null : name;
          case "json", "geometry" -> column.findsRows() ? null : name;
          case "uuid", "inet4", "inet6" -> isMariaDb ? name : null;
          case "enum", "set" -> withLabels(name, column.types());
          default -> name;
        };
    return Optional.ofNullable(sqlType).map(it -> new Type(it, collation));
  }

  private static @Nullable String widestName(List<NativeType> types) {
    Set<String> names = types.stream().map(NativeType::name).collect(toSet());
    if (names.size() == 1) {
      return Iterables.getOnlyElement(names);
    }
    return WIDENINGS.stream()
        .filter(family -> family.containsAll(names))
        .flatMap(family -> Lists.reverse(family).stream())
        .filter(names::contains)
        .findFirst()
        .orElse(null);
  }

  private String collation(Column column) throws SQLException {
    String newest = column.newest().collation();
    if (newest.isEmpty()) {
      return newest;
    }
    boolean holdsAll =
        charset(newest).equals("utf8mb4")
            || column.types().stream()
                .allMatch(it -> charset(it.collation()).equals(charset(newest)));
    return holdsAll && column.keyColumns() == 0 && exists(newest) ? newest : exactCollation;
  }

  private static String charset(String collation) {
    return collation.replaceFirst("_.*", "");
  }

  private boolean exists(String collation) throws SQLException {
    if (!hasCollation.containsKey(collation)) {
      String use = "DO CONVERT('' USING " + charset(collation) + ") COLLATE " + collation;
      hasCollation.put(
          collation,
          WORDS.matcher(collation).matches()
              && connection.tryToAlter(() -> connection.execute(use)).isEmpty());
    }
    return Boolean.TRUE.equals(hasCollation.get(collation));
  }

  /** The newest labels, and then those that older rows may still have. */
  private static @Nullable String withLabels(String name, List<NativeType> types) {
    List<NativeType.Label> all =
        Lists.reverse(types).stream().flatMap(type -> type.labels().stream()).distinct().toList();
    // The server spells a set in the order of its labels.
    if (name.equals("set")
        && !types.stream()
            .allMatch(
                type ->
                    all.stream().filter(type.labels()::contains).toList().equals(type.labels()))) {
      return null;
    }
    return all.stream().map(label -> quote(label.text())).collect(joining(",", name + "(", ")"));
  }

  /** As the catalog does. */
  private static String quote(String label) {
    return "'"
        + label
            .replace("\\", "\\\\")
            .replace("'", "''")
            .replace("\0", "\\0")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + "'";
  }

  @Override
  public boolean widen(String table, TargetColumn column, Type from, Type to) throws SQLException {
    String name = connection.dialect.quote(column.name());
    MySqlColumnDefinition old = MySqlColumnDefinition.read(connection, table, name);
    // A collation that the user chose stays, unless the source's has changed.
    String type =
        to.collation().equals(from.collation())
            ? to.sqlType() + old.collation()
            : to.sqlType().matches("longtext|varchar.*") && to.collation().isEmpty()
                ? to.sqlType() + " COLLATE " + exactCollation
                : to.definition();
    if (connection
        .tryToAlter(() -> connection.execute(old.withType(type).modify(table)))
        .isPresent()) {
      return false;
    }
    if (column.sqlType().startsWith("bit(") && to.sqlType().matches("longblob|varbinary.*")) {
      connection.execute("UPDATE " + table + " SET " + name + " = REVERSE(" + name + ")");
    }
    return true;
  }

  /** A lenient session stores an empty text for a wrong label, which a strict one cannot. */
  @Override
  public boolean admit(String table, TargetColumn column, NativeType type, String value)
      throws SQLException {
    return value.isEmpty()
        && column.sqlType().startsWith("enum(")
        && type.labels().stream().noneMatch(label -> label.text().isEmpty())
        && widen(
            table,
            column,
            new Type(column.sqlType(), type.collation()),
            Type.of(MySqlTypes.sqlType(DataType.STRING, column.isKey() ? 1 : 0)));
  }
}
