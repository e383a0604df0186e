package dev.beamcdc.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ObjectArrays;
import dev.beamcdc.types.ValueSize;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Writes many rows of a {@link TableConstraints#takesBulk plain table} with one statement. Values
 * are a {@link Dialect#parameter dialect's parameters}, and columns are a {@link TargetTable}'s.
 */
final class PostgresBulk {
  /** A statement's rows share one limit of size, so large values go row by row. */
  static final int LONGEST_VALUE = 1 << 20;

  /** A cast to a domain or to a length cuts values, which an assignment would refuse. */
  private static final String BASE_TYPES =
      """
      WITH RECURSIVE types AS (
        SELECT attname, atttypid AS type FROM pg_attribute
        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        UNION ALL SELECT attname, typbasetype FROM types JOIN pg_type t ON t.oid = type
        WHERE typtype = 'd')
      SELECT attname, format_type(type, -1) FROM types JOIN pg_type t ON t.oid = type
      WHERE typtype <> 'd' AND has_schema_privilege(typnamespace, 'USAGE')
      """;

  private final TargetConnection connection;
  private final String table;
  private final List<TargetColumn> columns;
  private final Map<String, String> baseTypes = new HashMap<>();

  PostgresBulk(TargetConnection connection, String table, List<TargetColumn> columns)
      throws SQLException {
    this.connection = connection;
    this.table = table;
    this.columns = columns;
    connection.forEach(BASE_TYPES, this::noteType, table);
  }

  private boolean noteType(ResultSet row) throws SQLException {
    return baseTypes.put(row.getString(1), row.getString(2)) == null;
  }

  /** False if a cast would have to name a type in a schema that the user may not use. */
  boolean knowsAllTypes() {
    return columns.stream().allMatch(column -> baseTypes.containsKey(column.name()));
  }

  static boolean takes(List<@Nullable Object[]> rows) {
    for (@Nullable Object[] row : rows) {
      for (Object value : row) {
        if (ValueSize.of(value) > LONGEST_VALUE) {
          return false;
        }
      }
    }
    return true;
  }

  /** Inserts rows that have a value for each writable column. */
  void copy(List<@Nullable Object[]> rows) throws SQLException {
    StringBuilder lines = new StringBuilder();
    for (@Nullable Object[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        String text = textOf(row[i]);
        lines.append(text == null ? "\\N" : escaped(text)).append(i + 1 < row.length ? '\t' : '\n');
      }
    }
    copy("text", new ByteArrayInputStream(lines.toString().getBytes(UTF_8)));
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  /** Inserts what {@link BinaryCopy} gave. */
  void copyBinary(InputStream rows) throws SQLException {
    copy("binary", rows);
  }

  private void copy(String format, InputStream rows) throws SQLException {
    String names =
        columns.stream().filter(TargetColumn::isWritable).map(this::quote).collect(joining(", "));
    String sql = "COPY %s (%s) FROM STDIN (FORMAT %s)".formatted(table, names, format);
    connection.run(
        jdbc -> {
          try {
            jdbc.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, rows);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /**
   * Sets some columns of the rows that have given values in others.
   *
   * @param rows the values of the columns to set, then of those to compare
   * @return how many rows each one met
   */
  int[] update(int[] set, int[] compared, List<@Nullable Object[]> rows) throws SQLException {
    String assignments =
        IntStream.range(0, set.length)
            .mapToObj(i -> quote(columns.get(set[i])) + " = " + given(i, set[i]))
            .collect(joining(", "));
    int[] counts = new int[rows.size()];
    connection.forEach(
        "WITH met AS (UPDATE %s AS target SET %s FROM %s RETURNING given.place)"
                .formatted(table, assignments, matching(set.length, compared))
            + " SELECT coalesce(array_agg(place), '{}') FROM met",
        row -> {
          for (Integer place : (Integer[]) row.getArray(1).getArray()) {
            counts[place - 1]++;
          }
          return counts;
        },
        parametersOf(rows));
    return counts;
  }

  /** Deletes the rows that have these values in these columns. */
  void delete(int[] compared, List<@Nullable Object[]> rows) throws SQLException {
    connection.update(
        "DELETE FROM %s AS target USING %s".formatted(table, matching(0, compared)),
        parametersOf(rows));
  }

  /** The given rows, and the condition on those of their values that follow the first few. */
  private String matching(int first, int[] compared) {
    int width = first + compared.length;
    StringJoiner condition = new StringJoiner(" AND ");
    for (int i = first; i < width; i++) {
      TargetColumn column = columns.get(compared[i - first]);
      String value = given(i, compared[i - first]);
      // With a plain = the planner may choose a hash or a merge join, and read the whole table.
      condition.add(
          "target."
              + quote(column)
              + (value.endsWith("[]") ? " = " + value : " = ANY (ARRAY[" + value + "])"));
      if (column.holdsText()) {
        condition.add(
            "concat(target." + quote(column) + ") COLLATE \"C\" = ANY (ARRAY[given.c" + i + "])");
      }
    }
    return "(SELECT %sgenerate_series(1, ?::int) AS place) given WHERE %s"
        .formatted(
            IntStream.range(0, width)
                .mapToObj(i -> "unnest(?::text[]) AS c" + i + ", ")
                .collect(joining()),
            condition);
  }

  private String given(int place, int column) {
    return "given.c" + place + "::" + baseTypes.get(columns.get(column).name());
  }

  /** The parameters of {@link #matching}. */
  private static Object[] parametersOf(List<@Nullable Object[]> rows) {
    @Nullable String[][] arrays = new String[rows.get(0).length][rows.size()];
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; i < arrays.length; i++) {
        arrays[i][row] = textOf(rows.get(row)[i]);
      }
    }
    return ObjectArrays.concat(Arrays.copyOf(arrays, arrays.length, Object[].class), rows.size());
  }

  private static @Nullable String textOf(@Nullable Object parameter) {
    return parameter instanceof byte[] bytes
        ? "\\x" + HexFormat.of().formatHex(bytes)
        : (String) parameter;
  }

  private String quote(TargetColumn column) {
    return connection.dialect.quote(column.name());
  }
}
