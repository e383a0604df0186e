package dev.beamcdc.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.error.ErrorKind;
import dev.beamcdc.io.jdbc.TargetColumn.TypeClass;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.ValueText;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column back as text, and tells what text a parameter would come back as.
 *
 * @param selected the expression to select
 * @param castTo a type of PostgreSQL whose spelling only the server knows, as for an array, jsonb
 *     or a type of the user's; else empty
 */
record StoredColumn(String selected, Transfer transfer, Spelling spelling, String castTo) {
  private static final Pattern POSTGRES_TEXT =
      Pattern.compile("text|json|character varying(\\(\\d+\\))?");
  private static final Pattern POSTGRES_PADDED = Pattern.compile("bpchar|character\\(\\d+\\)");
  private static final Pattern POSTGRES_NUMBER =
      Pattern.compile("smallint|integer|bigint|numeric(\\([-\\d,]+\\))?");

  /** How a value comes from the driver. Bytes become base64. */
  enum Transfer {
    TEXT,
    BYTES,
    /** MySQL's BIT, as a number. */
    BITS,
    /** In SQLite each value has a type of its own. */
    ANY
  }

  static List<StoredColumn> of(
      TargetConnection connection, List<String> place, List<TargetColumn> columns)
      throws SQLException {
    Dialect dialect = connection.dialect;
    Map<String, String> types =
        dialect instanceof PostgresDialect ? postgresTypes(connection, place) : Map.of();
    List<StoredColumn> stored = new ArrayList<>();
    for (TargetColumn column : columns) {
      String name = dialect.quote(column.name());
      stored.add(
          dialect instanceof PostgresDialect
              ? ofPostgres(name, requireNonNull(types.get(column.name())))
              : dialect instanceof MySqlDialect ? ofMysql(name, column) : ofSqlite(name, column));
    }
    return stored;
  }

  /** As a cast spells them, with their schemas and their letter case. */
  private static Map<String, String> postgresTypes(TargetConnection connection, List<String> place)
      throws SQLException {
    Map<String, String> types = new HashMap<>();
    connection.forEach(
        """
        SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        """,
        row -> {
          types.put(row.getString(1), row.getString(2));
          return types;
        },
        connection.dialect.quote(place));
    return types;
  }

  private static StoredColumn ofPostgres(String name, String type) {
    if (type.equals("bytea")) {
      return new StoredColumn(name, Transfer.BYTES, Spelling.EXACT, "");
    }
    if (POSTGRES_PADDED.matcher(type).matches()) {
      return text(name, Spelling.PADDED);
    }
    if (POSTGRES_NUMBER.matcher(type).matches()) {
      return text(name + "::text", Spelling.NUMBER);
    }
    String castTo = POSTGRES_TEXT.matcher(type).matches() ? "" : type;
    return new StoredColumn(name + "::text", Transfer.TEXT, Spelling.EXACT, castTo);
  }

  private static StoredColumn ofMysql(String name, TargetColumn column) {
    SqlType type = SqlType.parse(column.sqlType());
    if (type.name().matches(".*(blob|binary)") || DatabaseTypes.isGeometry(type)) {
      return new StoredColumn(name, Transfer.BYTES, Spelling.EXACT, "");
    }
    String asText = "CAST(" + name + " AS CHAR)";
    return switch (type.name()) {
      case "bit" -> new StoredColumn(name + " + 0", Transfer.BITS, Spelling.NUMBER, "");
      case "json" -> text(asText, Spelling.JSON);
      case "enum", "set", "uuid", "inet4", "inet6" -> text(asText, Spelling.LABELS);
      default ->
          switch (column.typeClass()) {
            case EXACT -> text(asText, Spelling.NUMBER);
            // As it is, a float would keep six digits.
            case FLOAT -> text(name + " + 0e0", Spelling.FLOAT);
            case DOUBLE -> text(name + " + 0e0", Spelling.DOUBLE);
            case DATE, TIME, TIMESTAMP -> text(asText, Spelling.TIME);
            case PADDED_TEXT -> text(name, Spelling.PADDED);
            default -> text(name, Spelling.EXACT);
          };
    };
  }

  private static StoredColumn ofSqlite(String name, TargetColumn column) {
    Spelling spelling =
        column.typeClass() == TypeClass.DOUBLE
            ? Spelling.DOUBLE
            : column.typeClass() == TypeClass.LOOSE_NUMBER ? Spelling.NUMBER : Spelling.EXACT;
    return new StoredColumn(name, Transfer.ANY, spelling, "");
  }

  private static StoredColumn text(String selected, Spelling spelling) {
    return new StoredColumn(selected, Transfer.TEXT, spelling, "");
  }

  @Nullable Object value(ResultSet row, int index) throws SQLException {
    return switch (transfer) {
      case TEXT, BITS -> row.getString(index);
      case BYTES -> row.getBytes(index);
      case ANY -> row.getObject(index);
    };
  }

  @Nullable String read(ResultSet row, int index) throws SQLException {
    Object value = value(row, index);
    return value == null ? null : ValueText.of(value);
  }

  /** A condition with one parameter, under which the column has exactly this {@link #value}. */
  String sameValue(Dialect dialect, Object value) {
    boolean isFloat = spelling == Spelling.FLOAT || spelling == Spelling.DOUBLE;
    return value instanceof String && !isFloat ? dialect.sameText(selected) : selected + " = ?";
  }

  /** What {@link #read} gives after this parameter was written, but for its spelling. */
  String textOf(Object parameter) {
    if (parameter instanceof byte[] bytes) {
      return transfer == Transfer.BITS
          ? new BigInteger(1, bytes).toString()
          : castTo.isEmpty() ? ValueText.of(bytes) : "\\x" + HexFormat.of().formatHex(bytes);
    }
    String text = ValueText.of(parameter);
    return transfer == Transfer.BYTES ? ValueText.of(text.getBytes(UTF_8)) : text;
  }

  /**
   * Has the server spell some texts as the column would, if only it knows how. A text that the type
   * refuses stays as it is, since it may be an enum's label that the job is about to add.
   */
  void respell(TargetConnection connection, @Nullable String[] texts) throws SQLException {
    if (!castTo.isEmpty() && Arrays.stream(texts).anyMatch(text -> text != null)) {
      cast(connection, texts, 0, texts.length);
    }
  }

  private void cast(TargetConnection connection, @Nullable String[] texts, int from, int to)
      throws SQLException {
    String sql =
        "SELECT x::%s::text FROM unnest(?::text[]) WITH ORDINALITY u(x, n) ORDER BY n"
            .formatted(castTo);
    Object some = Arrays.copyOfRange(texts, from, to);
    List<String> cast = new ArrayList<>();
    SqlError refusal =
        connection
            .tryTo(() -> cast.addAll(connection.query(sql, row -> row.getString(1), some)))
            .orElse(null);
    if (refusal == null) {
      System.arraycopy(cast.toArray(String[]::new), 0, texts, from, cast.size());
    } else if (refusal.code().kind() != ErrorKind.DATA) {
      throw new TransactionException(refusal);
    } else if (to - from > 1) {
      cast(connection, texts, from, (from + to) / 2);
      cast(connection, texts, (from + to) / 2, to);
    }
  }
}
