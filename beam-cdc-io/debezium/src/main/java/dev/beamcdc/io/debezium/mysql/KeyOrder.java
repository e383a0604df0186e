package dev.beamcdc.io.debezium.mysql;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.mysql.TableDefinition.Column;
import dev.beamcdc.io.sql.MysqlDdl;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The SQL that reads a table in the order of its key's index. A key's text is its number or time as
 * the server prints it, or the bytes of its text or binary value in hexadecimal.
 */
final class KeyOrder {
  /** An ENUM or SET uses its index only for equality, so its ranges list their values. */
  private static final int MOST_SET_LABELS = 10;

  private static final Pattern KEY_TEXT = Pattern.compile("[-+.:\\p{XDigit} ]*");

  private enum Form {
    NUMBER,
    FLOATING,
    /** BIT and YEAR. */
    UNSIGNED,
    /** ENUM and SET, which are in the order of their numbers. */
    LISTED,
    QUOTED,
    TEXT,
    BYTES
  }

  /** A column of the key. {@code greatest} is the last number of an ENUM or a SET. */
  private record Part(String name, boolean descending, Form form, String charset, int greatest) {
    String selected() {
      return switch (form) {
        case NUMBER -> name + " + 0";
        case FLOATING -> name + " * 1e0";
        case UNSIGNED, LISTED -> "CAST(" + name + " + 0 AS UNSIGNED)";
        case QUOTED -> "CAST(" + name + " AS CHAR)";
        case TEXT, BYTES -> "HEX(" + name + ")";
      };
    }

    String literal(String text) {
      checkArgument(KEY_TEXT.matcher(text).matches(), "a stored key is malformed");
      return switch (form) {
        case NUMBER, UNSIGNED, LISTED -> new BigDecimal(text).toPlainString();
        case FLOATING -> new BigDecimal(text).unscaledValue() + "e" + -new BigDecimal(text).scale();
        case QUOTED -> "'" + text + "'";
        case TEXT -> "_" + charset + " x'" + text + "'";
        case BYTES -> "x'" + text + "'";
      };
    }

    /** An ENUM's or a SET's first or last number in the index; empty for other types. */
    String extreme(boolean last) {
      return form != Form.LISTED ? "" : String.valueOf(last != descending ? greatest : 0);
    }

    String equalTo(String text) {
      return name + " = " + literal(text);
    }

    /** The condition that a value comes after this one in the index, or before it. */
    String beyond(String text, boolean after) {
      boolean greater = after != descending;
      if (form != Form.LISTED) {
        return name + (greater ? " > " : " < ") + literal(text);
      }
      int number = Integer.parseInt(text);
      String numbers =
          (greater ? IntStream.rangeClosed(number + 1, greatest) : IntStream.range(0, number))
              .mapToObj(String::valueOf)
              .collect(joining(", "));
      return numbers.isEmpty() ? "FALSE" : name + " IN (" + numbers + ")";
    }
  }

  private final List<Part> parts;
  private final String from;

  KeyOrder(MysqlTable table) {
    checkArgument(table.hasKeyRanges(), "%s has no key ranges", table.id());
    TableDefinition definition = table.parts();
    this.parts =
        definition.key().stream()
            .map(key -> part(definition.column(key.name()).orElseThrow(), key.descending()))
            .toList();
    this.from =
        " FROM %s FORCE INDEX (%s)"
            .formatted(MysqlTable.quote(table.id()), MysqlDdl.quote(table.storage().index()));
  }

  static boolean supports(TableDefinition table) {
    return table.key().stream()
        .flatMap(key -> table.column(key.name()).stream())
        .noneMatch(column -> column.type().startsWith("set(") && labels(column) > MOST_SET_LABELS);
  }

  private static Part part(Column column, boolean descending) {
    String type = column.sqlType().name();
    Form form =
        switch (type) {
          case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" -> Form.NUMBER;
          case "float", "double" -> Form.FLOATING;
          case "bit", "year" -> Form.UNSIGNED;
          case "enum", "set" -> Form.LISTED;
          case "date", "time", "datetime", "timestamp", "uuid", "inet4", "inet6" -> Form.QUOTED;
          default -> column.collation().isEmpty() ? Form.BYTES : Form.TEXT;
        };
    int greatest = type.equals("set") ? (1 << labels(column)) - 1 : labels(column);
    return new Part(MysqlDdl.quote(column.name()), descending, form, column.charset(), greatest);
  }

  private static int labels(Column column) {
    return (int) NativeTypes.LABEL.matcher(column.type()).results().count();
  }

  /** The expressions that give a key's texts. */
  String selected() {
    return parts.stream().map(Part::selected).collect(joining(", "));
  }

  /** Reads the key that {@link #selected} gave from a column on. */
  List<String> read(ResultSet row, int firstColumn) throws SQLException {
    List<String> key = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      key.add(row.getString(firstColumn + i));
    }
    return key;
  }

  /** A query's clauses from FROM to ORDER BY. */
  String clauses(KeyRange range) {
    // ORDER BY leaves out leading columns that have one value in the whole range. If it named an
    // ENUM that does, the server would sort rows that are in order already.
    List<String> conditions = new ArrayList<>(List.of("TRUE"));
    int constant = 0;
    for (Part part : parts.subList(0, parts.size() - 1)) {
      String first = range.after().isEmpty() ? part.extreme(false) : range.after().get(constant);
      String last = range.upTo().isEmpty() ? part.extreme(true) : range.upTo().get(constant);
      if (first.isEmpty() || !first.equals(last)) {
        break;
      }
      conditions.add(part.equalTo(first));
      constant++;
    }
    if (!range.after().isEmpty()) {
      conditions.add(bound(range.after(), constant, true));
    }
    if (!range.upTo().isEmpty()) {
      conditions.add(bound(range.upTo(), constant, false));
    }
    return from
        + " WHERE "
        + String.join(" AND ", conditions)
        + " ORDER BY "
        + parts.stream()
            .skip(constant)
            .map(part -> part.name() + (part.descending() ? " DESC" : ""))
            .collect(joining(", "));
  }

  /** It is spelled out, because a comparison of two rows would not use the index. */
  private String bound(List<String> key, int firstPart, boolean after) {
    List<String> alternatives = new ArrayList<>();
    String equal = "TRUE";
    for (int i = firstPart; i < parts.size(); i++) {
      alternatives.add(equal + " AND " + parts.get(i).beyond(key.get(i), after));
      equal += " AND " + parts.get(i).equalTo(key.get(i));
    }
    if (!after) {
      alternatives.add(equal);
    }
    return "(" + String.join(" OR ", alternatives) + ")";
  }
}
