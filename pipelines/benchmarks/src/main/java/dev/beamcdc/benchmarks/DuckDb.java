package dev.beamcdc.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** DuckDB with a table in memory. It has one thread, so its work is on the calling thread. */
public final class DuckDb implements AutoCloseable {
  private static final int MORE_COPIES = 8;

  private final DuckDBConnection connection;

  DuckDb(Table table) throws SQLException {
    connection = (DuckDBConnection) connect();
    execute("SET TimeZone = 'UTC'");
    execute("CREATE TABLE texts " + columns(table, column -> "VARCHAR"));
    try (DuckDBAppender appender = connection.createAppender("main", "texts")) {
      for (List<@Nullable Object> row : table.values()) {
        appender.beginRow();
        for (Object value : row) {
          if (value == null) {
            appender.appendNull();
          } else {
            appender.append(value.toString().replaceFirst("^(.{10}T..:..)$", "$1:00"));
          }
        }
        appender.endRow();
      }
    }
    execute("CREATE TABLE once " + columns(table, DuckDb::type));
    execute("INSERT INTO once FROM texts");
    execute("CREATE TABLE repeated AS FROM once");
    for (int i = 0; i < MORE_COPIES; i++) {
      execute("INSERT INTO repeated FROM once");
    }
  }

  /** A new database with one thread, which downloads nothing. */
  public static Connection connect() throws SQLException {
    var settings = new Properties();
    settings.setProperty("threads", "1");
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  List<List<@Nullable Object>> results(RulePair rule) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(rule.query("once") + " ORDER BY id")) {
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          row.add(plain(result.getObject(column)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The cost of each further row, which leaves out parsing and planning. */
  double nanosPerRow(RulePair rule, CpuTimer timer) {
    // EXPLAIN ANALYZE runs the query and discards its rows.
    double[] nanos =
        timer.medians(
            List.of(
                () -> execute("EXPLAIN ANALYZE " + rule.query("once")),
                () -> execute("EXPLAIN ANALYZE " + rule.query("repeated"))));
    return (nanos[1] - nanos[0]) / MORE_COPIES / Table.ROWS;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  private static String columns(Table table, Function<Field, String> type) {
    return table.columns().stream()
        .map(column -> column.name() + " " + type.apply(column))
        .collect(joining(", ", "(", ")"));
  }

  /** DuckDB's own TIMESTAMP counts microseconds, as our vectors do. Its others cost it a cast. */
  private static String type(Field column) {
    return column.type().kind() == Kind.TIMESTAMP ? "TIMESTAMP" : column.type().toString();
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value instanceof Timestamp timestamp) {
      return timestamp.toLocalDateTime();
    } else if (value instanceof OffsetDateTime zoned) {
      return zoned.toInstant();
    } else if (value instanceof Array array) {
      return Arrays.asList((Object[]) array.getArray());
    } else if (value instanceof Struct struct) {
      return Arrays.asList(struct.getAttributes());
    }
    return value instanceof Blob blob ? blob.getBytes(1, (int) blob.length()) : value;
  }
}
