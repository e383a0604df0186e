package dev.beamcdc.io.debezium.mysql;

import dev.beamcdc.change.NativeType;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.io.sql.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a column the same {@link NativeType} from the catalog as from the binlog's table maps. */
final class NativeTypes {
  /** A label as the catalog spells it. */
  static final Pattern LABEL = Pattern.compile("'(?:[^'\\\\]++|''|\\\\.)*+'");

  private static final Pattern ESCAPE = Pattern.compile("''|\\\\.");
  private static final List<String> SIZES_OF_BLOBS = List.of("tiny", "", "medium", "long");

  private NativeTypes() {}

  static NativeType of(TableDefinition.Column column) {
    List<String> labels =
        LABEL.matcher(column.type()).results().map(label -> unquote(label.group())).toList();
    return of(column.sqlType(), column.collation(), labels);
  }

  /**
   * That of a logged column.
   *
   * @param known the catalog's column of that name, which alone tells a BOOLEAN from a TINYINT
   */
  static NativeType of(
      MappedColumn column, SqlType type, TableDefinition.@Nullable Column known, Charsets charsets)
      throws SQLException {
    SqlType exact = type;
    if (type.name().matches("text|blob")) {
      exact = SqlType.of(SIZES_OF_BLOBS.get(column.length - 1) + type.name());
    } else if (type.name().equals("tinyint")
        && known != null
        && known.type().equals("tinyint(1)")) {
      exact = new SqlType(type.name(), List.of(1), type.unsigned(), false);
    }
    return of(
        exact,
        charsets.collationName(column.collation),
        column.type.hasLabels() ? LoggedValues.labels(column, charsets) : List.of());
  }

  private static NativeType of(SqlType type, String collation, List<String> labels) {
    // The catalog shows a question mark for any character of four bytes.
    if (labels.stream()
        .flatMapToInt(String::codePoints)
        .anyMatch(c -> c == '?' || c > Character.MAX_VALUE)) {
      return NativeType.unknown(NativeType.MYSQL);
    }
    String name = DatabaseTypes.isGeometry(type) ? "geometry" : type.name();
    List<Integer> sizes =
        switch (name) {
          case "char", "varchar", "binary", "varbinary", "bit", "decimal" -> type.arguments();
          case "time", "datetime", "timestamp" -> List.of(type.argument(0, 0));
          case "tinyint" -> type.argument(0, 0) == 1 && !type.unsigned() ? List.of(1) : List.of();
          default -> List.of();
        };
    return new NativeType(
        NativeType.MYSQL,
        "",
        name.endsWith("int") && type.unsigned() ? name + " unsigned" : name,
        sizes,
        false,
        name.matches(".*char|.*text|enum|set") && !collation.equals("binary") ? collation : "",
        labels.stream().map(label -> new NativeType.Label(0, label)).toList());
  }

  private static String unquote(String label) {
    return ESCAPE
        .matcher(label.substring(1, label.length() - 1))
        .replaceAll(
            escape ->
                switch (escape.group().charAt(1)) {
                  case '0' -> "\0";
                  case 'n' -> "\n";
                  case 'r' -> "\r";
                  default -> Matcher.quoteReplacement(escape.group().substring(1));
                });
  }
}
