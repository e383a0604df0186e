package dev.beamcdc.io.debezium.postgres;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.io.debezium.Follower;
import dev.beamcdc.io.debezium.SourceFixture;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableReader;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A load reads values in binary and the log has them as text, and both must give the same. */
class BinaryRowTest {
  private static final int ROWS = 2000;

  /** Each has a type, and an expression of the row's number {@code i}. */
  private static final List<List<String>> COLUMNS =
      List.of(
          List.of("numeric", "number(40, 40)"),
          List.of("numeric", "number(9, 9) * power(10::numeric, i % 60 - 30)"),
          List.of("numeric", "CASE WHEN i % 500 = 0 THEN number(9000, 4000) ELSE 0.000 END"),
          List.of("numeric(18, 0)", "number(18, 0)"),
          List.of("numeric(18, 1)", "number(17, 1)"),
          List.of("numeric(18, 18)", "number(0, 18)"),
          List.of("numeric(12, 2)", "number(10, 2)"),
          List.of("numeric(9, 7)", "number(2, 7)"),
          List.of("numeric(19, 4)", "number(15, 4)"),
          List.of("numeric(38, 11)", "number(27, 11)"),
          List.of("numeric(60, 20)", "number(40, 20)"),
          List.of("numeric(3, 5)", "number(0, 3) / 100"),
          List.of("float8", "(random() - 0.5) * power(10, i % 600 - 300)"),
          List.of("float8", "(ARRAY['-0', '-NaN', 'NaN', '1e23', '5e-324'])[1 + i % 5]::float8"),
          List.of("float4", "(random() - 0.5) * power(10, i % 70 - 35)"),
          List.of("date", "date '2000-01-01' + ((random() - 0.3) * 7e6)::int"),
          List.of("time", "time '00:00' + random() * interval '24 hours'"),
          List.of(
              "timestamp", "timestamp '2000-01-01' + (random() - 0.3) * interval '2000000 days'"),
          List.of("timestamptz(3)", "to_timestamp((random() - 0.5) * 1e11)"),
          List.of("uuid", "md5(i::text)::uuid"),
          List.of("bytea", "substr(sha256(i::text::bytea), 1, i % 9)"),
          List.of("jsonb", "jsonb_build_object(chr(i), number(5, 5))"),
          List.of("char(3)", "chr(i)"),
          List.of("boolean", "i % 3 = 0"),
          List.of("pair", "ROW(nullif(i % 2, 0), NULL)::pair"),
          List.of("text[]", "ARRAY[chr(i), NULL]"));

  /** Up to so many digits before and after the point, with many zeros among them. */
  private static final String NUMBER =
      """
      CREATE FUNCTION digits(most int) RETURNS text LANGUAGE sql AS $$
        SELECT coalesce(string_agg(greatest(0, floor(random() * 16) - 6)::text, ''), '')
        FROM generate_series(1, floor(random() * (most + 1))::int) $$;
      CREATE FUNCTION number(whole int, fraction int) RETURNS numeric LANGUAGE sql AS $$
        SELECT (CASE WHEN random() < 0.5 THEN '-0' ELSE '0' END
          || digits(whole) || '.' || digits(fraction))::numeric $$
      """;

  @Test
  void randomValuesAreTheSameAsInTheLog() throws Exception {
    SourceFixture source =
        Sources.postgres(
            NUMBER,
            "CREATE TYPE pair AS (a INT, b TEXT)",
            IntStream.range(0, COLUMNS.size())
                .mapToObj(i -> "c" + i + " " + COLUMNS.get(i).get(0))
                .collect(joining(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")")),
            "CREATE TABLE copied (LIKE t INCLUDING ALL)",
            COLUMNS.stream()
                .map(column -> "CASE WHEN random() < 0.95 THEN " + column.get(1) + " END")
                .collect(
                    joining(
                        ", ",
                        "SELECT setseed(0.20); INSERT INTO t SELECT i, ",
                        " FROM generate_series(1, " + ROWS + ") i")));
    try (Follower job = new Follower(source.read("\\.*")).untilStreaming()) {
      source.execute("INSERT INTO copied SELECT * FROM t");
      job.untilCount(2 * ROWS);
      Map<Object, List<Object>> loaded = rows(job.of("t"));
      Map<Object, List<Object>> logged = rows(job.of("copied"));
      assertEquals(List.of(), job.rejected);
      assertEquals(ROWS, logged.size());
      logged.forEach((id, row) -> assertEquals(row, loaded.get(id)));
    }
  }

  private static Map<Object, List<Object>> rows(List<ChangeBatch> batches) {
    Map<Object, List<Object>> rows = new HashMap<>();
    for (ChangeBatch batch : batches) {
      for (int row = 0; row < batch.size() && batch.operation(row).hasAfter(); row++) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < batch.after().columnCount(); i++) {
          values.add(exactly(batch.after().column(i), row));
        }
        rows.put(values.get(0), values);
      }
    }
    return rows;
  }

  private static Object exactly(Vector cells, int row) {
    Object value = cells.get(row);
    if (value instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }

  /** The server names a selected CASE expression "case", and its text has another order. */
  @Test
  void aKeyThatIsSelectedAsTextKeepsItsOrder() throws Exception {
    SourceFixture source =
        Sources.postgres(
            "CREATE TABLE t (\"case\" numeric PRIMARY KEY)",
            "INSERT INTO t VALUES (9), (10), (11)");
    try (var database = new PostgresDatabase(Sources.settings(source));
        TableReader reader = database.tableReader()) {
      SourceTable table = Sources.table(database, "t");
      assertEquals(Optional.of(List.of("9")), reader.read(table, KeyRange.ALL, 1, (n, row) -> {}));
    }
  }
}
