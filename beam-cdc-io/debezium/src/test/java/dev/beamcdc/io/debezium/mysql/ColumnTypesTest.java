package dev.beamcdc.io.debezium.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.SourceFixture;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableReader;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.io.sql.DeclaredSchemas;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.io.testdb.TypeSpelling;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValueReader;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A value is the same from the table reader, from the log and from a plain SELECT. Debezium's
 * engine gives the same too, but for the differences that {@code debezium-differences.txt}
 * explains.
 */
class ColumnTypesTest {
  private static final String LENIENT =
      "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'";

  /** A value of a column: as SQL, and as the JSON that it must become. */
  private record Sample(int column, String declared, String literal, String json) {}

  /** The lines of a file that are for this server. */
  private static List<List<String>> lines(String resource) throws IOException {
    String own = Sources.isMariadb() ? "mariadb: " : "mysql: ";
    return Resources.readLines(ColumnTypesTest.class.getResource(resource), UTF_8).stream()
        .map(line -> line.startsWith(own) ? line.substring(own.length()) : line)
        .filter(line -> !line.matches("(mariadb: |mysql: |#).*|"))
        .map(Splitter.on(" | ")::splitToList)
        .toList();
  }

  private static List<String> knownDifferences(boolean ofCharsets) throws IOException {
    return lines("debezium-differences.txt").stream()
        .map(cells -> String.join(" | ", cells))
        .filter(line -> line.startsWith("CHARSET ") == ofCharsets)
        .sorted()
        .toList();
  }

  @Test
  void everyType() throws Exception {
    check(lines("types.txt"), true);
  }

  @Test
  void typesWhoseTablesDebeziumCannotParse() throws Exception {
    assumeTrue(Sources.isMariadb());
    check(lines("address-types.txt"), false);
  }

  private static void check(List<List<String>> columns, boolean asksDebezium) throws Exception {
    List<Sample> samples = new ArrayList<>();
    List<String> definitions = new ArrayList<>();
    for (List<String> line : columns) {
      definitions.add("c" + (definitions.size() + 1) + " " + line.get(0));
      for (String cell : line.subList(2, line.size())) {
        List<String> pair = Splitter.on(" -> ").splitToList(cell);
        String json = Iterables.getLast(pair).replace('\'', '"');
        samples.add(new Sample(definitions.size(), line.get(0), pair.get(0), json));
      }
    }
    SourceFixture source =
        Sources.of("CREATE TABLE t (id INT PRIMARY KEY, " + String.join(", ", definitions) + ")");
    List<String> inserts = new ArrayList<>(List.of(LENIENT));
    for (Sample sample : samples) {
      inserts.add(
          "INSERT INTO t (id, c%s) VALUES (%s, %s)"
              .formatted(sample.column(), inserts.size() - 1, sample.literal()));
    }

    try (var oracle = asksDebezium ? new DebeziumOracle(source) : null;
        var log = new RecordedLog(Sources.settings(source, "t"))) {
      source.execute(inserts.toArray(String[]::new));
      log.drain();
      SourceTable table = Sources.table(log.database, "t");
      assertEquals(
          columns.stream().map(line -> line.get(1)).toList(),
          table.schema().columns().stream().skip(1).map(Field::typeText).toList());
      assertEquals(table.schema(), log.schemas.get("t"));
      List<DecodedRow> read = readUnderOddDefaults(source, log, table);
      if (asksDebezium) {
        oracle.awaitRow(samples.size() - 1);
      }

      List<String> wrong = new ArrayList<>();
      List<String> differences = new ArrayList<>();
      try (Connection plain = source.database().connect()) {
        for (int id = 0; id < samples.size(); id++) {
          Sample sample = samples.get(id);
          DataType type = table.schema().columns().get(sample.column()).type();
          List<String> found =
              List.of(
                  read.get(id).json(sample.column()),
                  log.rows.get(id).json(sample.column()),
                  select(plain, id, sample, type));
          if (Collections.frequency(found, sample.json()) < found.size()
              || !read.get(id).toString().equals(log.rows.get(id).toString())) {
            wrong.add(sample + " came as " + found);
          }
          String other =
              asksDebezium ? oracle.json(id, "c" + sample.column(), type) : sample.json();
          if (!other.equals(sample.json())) {
            differences.add(String.join(" | ", sample.declared(), sample.literal(), other));
          }
        }
      }
      assertEquals("", String.join("\n", wrong));
      assertEquals(
          asksDebezium ? knownDifferences(false) : List.of(),
          differences.stream().sorted().toList());
    }
  }

  private static List<DecodedRow> readUnderOddDefaults(
      SourceFixture source, RecordedLog log, SourceTable table) throws SQLException {
    source.execute(
        "SET GLOBAL time_zone = '+05:00', GLOBAL sql_select_limit = 2, GLOBAL max_join_size = 50000,"
            + " GLOBAL sql_mode = 'ANSI,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES'");
    try {
      return read(log, table);
    } finally {
      source.execute(
          "SET GLOBAL time_zone = '+00:00', GLOBAL sql_select_limit = DEFAULT,"
              + " GLOBAL max_join_size = DEFAULT, GLOBAL sql_mode = DEFAULT");
    }
  }

  private static List<DecodedRow> read(RecordedLog log, SourceTable table) throws SQLException {
    List<DecodedRow> rows = new ArrayList<>();
    try (TableReader reader = log.database.tableReader()) {
      reader.read(table, KeyRange.ALL, Integer.MAX_VALUE, DecodedRow.into(rows, table));
    }
    return rows;
  }

  /** What the server prints, as the library's general reader of text takes it. */
  private static String select(Connection plain, int id, Sample sample, DataType type)
      throws SQLException {
    String column = "c" + sample.column();
    String selected =
        type.kind() == Kind.FLOAT
            ? "CAST(" + column + " AS DOUBLE)"
            : type.kind().isBinary() || type.kind() == Kind.BOOLEAN
                ? column
                : "CAST(" + column + " AS CHAR)";
    try (Statement statement = plain.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + selected + " FROM t WHERE id = " + id)) {
      row.next();
      if (type.kind() == Kind.BOOLEAN) {
        return String.valueOf(row.getBoolean(1));
      }
      if (type.kind().isBinary()) {
        byte[] bytes = row.getBytes(1);
        if (sample.declared().startsWith("BIT")) {
          com.google.common.primitives.Bytes.reverse(bytes);
        }
        return JsonValues.toJson(bytes, type);
      }
      String text = row.getString(1);
      if (text.matches("\\d{4}-(00-\\d\\d|\\d\\d-00).*")) {
        return "null";
      }
      return JsonValues.toJson(JsonValueReader.read(new TextNode(text), type), type);
    } catch (ValueException e) {
      return DecodedRow.REJECTED;
    }
  }

  /**
   * The first row has each character that Unicode maps into a set, the second each valid code, and
   * the third only ASCII.
   */
  @Test
  void everyCharset() throws Exception {
    List<String> charsets =
        Sources.of()
            .rows(
                "SELECT character_set_name FROM information_schema.character_sets"
                    + " WHERE character_set_name <> 'binary'")
            .stream()
            .map(row -> row.substring(1, row.length() - 1))
            .toList();
    SourceFixture source =
        Sources.of(
            charsets.stream()
                .map(name -> "c_%1$s MEDIUMTEXT CHARSET %1$s".formatted(name))
                .collect(joining(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")")),
            "CREATE TABLE bytes (h CHAR(2))",
            IntStream.range(0, 256)
                .mapToObj(value -> "('" + HexFormat.of().toHexDigits((byte) value) + "')")
                .collect(joining(", ", "INSERT INTO bytes VALUES ", "")),
            "CREATE TABLE pairs SELECT UNHEX(CONCAT(a.h, b.h)) AS code FROM bytes a, bytes b"
                + " WHERE a.h >= '80'",
            "CREATE TABLE singles SELECT UNHEX(h) AS code FROM bytes");
    var unicode = new StringBuilder("😀𠀀");
    IntStream.range(0, 0x10000)
        .filter(point -> !Character.isSurrogate((char) point))
        .forEach(unicode::appendCodePoint);

    try (var oracle = new DebeziumOracle(source);
        var log = new RecordedLog(Sources.settings(source, "t"))) {
      source.execute(
          "SET sql_mode = '', group_concat_max_len = 1000000, @all = _utf8mb4 x'%s'"
              .formatted(HexFormat.of().formatHex(unicode.toString().getBytes(UTF_8))),
          charsets.stream()
              .map("CONVERT(@all USING %s)"::formatted)
              .collect(joining(", ", "INSERT INTO t VALUES (0, ", ")")),
          charsets.stream()
              .map(ColumnTypesTest::validCodes)
              .collect(joining(", ", "INSERT INTO t VALUES (1, ", ")")),
          charsets.stream()
              .map("CONVERT(SUBSTRING(@all, 3, 128) USING %s)"::formatted)
              .collect(joining(", ", "INSERT INTO t VALUES (2, ", ")")));
      log.drain();
      SourceTable table = Sources.table(log.database, "t");
      List<DecodedRow> read = read(log, table);
      List<List<String>> selected = source.database().query("SELECT * FROM t ORDER BY id");
      oracle.awaitRow(1);

      List<String> wrong = new ArrayList<>();
      List<String> differences = new ArrayList<>();
      for (int column = 1; column <= charsets.size(); column++) {
        String name = charsets.get(column - 1);
        for (int id = 0; id < 3; id++) {
          String expected = selected.get(id).get(column);
          if (expected.length() < 128
              || !expected.equals(read.get(id).value(column))
              || !expected.equals(log.rows.get(id).value(column))) {
            wrong.add(name + " in row " + id);
          }
        }
        if (!oracle.json(0, "c_" + name, DataType.STRING).equals(read.get(0).json(column))) {
          differences.add("CHARSET " + name);
        }
      }
      assertEquals(List.of(), wrong);
      assertEquals(knownDifferences(true), differences);
    }
  }

  private static String validCodes(String charset) {
    if (charset.startsWith("utf") || charset.equals("ucs2")) {
      return "CONVERT(CONCAT(_utf8mb4 x'efbbbf', LEFT(@all, 200)) USING %s)".formatted(charset);
    }
    boolean wide = charset.matches("big5|cp932|euc.*|gb.*|[su]jis");
    return """
        (SELECT CONVERT(GROUP_CONCAT(code SEPARATOR '') USING %1$s) FROM %2$s
        WHERE HEX(CONVERT(code USING %1$s)) = HEX(code))
        """
        .formatted(charset, wide ? "pairs" : "singles");
  }

  @Test
  void mysqlsJsonIsPrintedAsTheServerPrintsIt() throws Exception {
    assumeFalse(Sources.isMariadb());
    List<String> values =
        new ArrayList<>(
            List.of(
                "'{\"b\": [true, false, null], \"aa\": {\"é\": \"😀\"}, \"\": \"\"}'",
                "'[-1, 40000, -40000, 3000000000, -3000000000, 18446744073709551615]'",
                "'[0.0, -0.0, 1e14, 1e15, 1e16, 1e-14, 1e-15, 1e-16, 1234567890123456.7, 1e23]'",
                "'[5e-324, 1.7976931348623157e308, 100.0, 123456789012345678901234]'",
                "JSON_ARRAY(CONCAT(CHAR(0, 1, 8, 9, 10, 12, 13, 31, 34, 47, 92, 127 USING utf8mb4)))",
                "JSON_ARRAY(1.50, -0.001, DATE '2024-02-29', TIME '-838:00:01.5',"
                    + " TIMESTAMP '2024-01-02 03:04:05.06', x'cafe', b'1', CAST(REPEAT('x', 114) AS BINARY))",
                "JSON_OBJECT('long', REPEAT('x', 70000), 'n', 70000, 'u', CAST(7 AS UNSIGNED))"));
    var random = new Random(1);
    values.add(
        DoubleStream.generate(() -> random.nextGaussian() * Math.pow(10, random.nextInt(50) - 25))
            .limit(2000)
            .mapToObj(Double::toString)
            .collect(joining(", ", "'[", "]'")));
    SourceFixture source = Sources.of("CREATE TABLE t (id SERIAL PRIMARY KEY, doc JSON)");
    try (var log = new RecordedLog(Sources.settings(source, "t"))) {
      source.execute("INSERT INTO t (doc) VALUES (" + String.join("), (", values) + ")");
      log.drain();
      List<DecodedRow> read = read(log, Sources.table(log.database, "t"));
      List<List<String>> selected = source.database().query("SELECT doc FROM t ORDER BY id");
      for (int i = 0; i < values.size(); i++) {
        assertEquals(selected.get(i).get(0), log.rows.get(i).value(1));
        assertEquals(selected.get(i).get(0), read.get(i).value(1));
      }
    }
  }

  /** The JDBC sink's {@code TargetColumnTest} takes the same columns. */
  @Test
  void aColumnHasOneTypeAsTypedDumpedCataloguedAndLogged() throws Exception {
    List<TypeSpelling> spellings = TypeSpelling.mariadb();
    SourceFixture source =
        Sources.of(spellings.stream().map(TypeSpelling::createTable).toArray(String[]::new));
    DeclaredSchemas typed =
        DeclaredSchemas.parse(
            spellings.stream().map(TypeSpelling::createTable).collect(joining(";\n")));
    DeclaredSchemas dumped =
        DeclaredSchemas.parse(
            spellings.stream()
                .map(it -> source.database().query("SHOW CREATE TABLE " + it.table()).get(0).get(1))
                .collect(joining(";\n")));
    try (var log = new RecordedLog(Sources.settings(source, "of_\\.*"))) {
      source.execute(
          spellings.stream()
              .map(it -> "INSERT INTO " + it.table() + " (id) VALUES (1)")
              .toArray(String[]::new));
      log.drain();
      Map<String, SourceTable> catalog =
          Maps.uniqueIndex(log.database.catalog().selected(), table -> table.id().tableName());
      for (TypeSpelling spelling : spellings) {
        TableSchema schema = catalog.get(spelling.table()).schema();
        assertEquals(schema, log.schemas.get(spelling.table()));
        for (DataType type :
            List.of(
                schema.columns().get(1).type(),
                declared(typed, spelling),
                declared(dumped, spelling))) {
          assertEquals(spelling.cdcType(), type.toString(), spelling.sql());
        }
      }
    }
  }

  private static DataType declared(DeclaredSchemas schemas, TypeSpelling spelling) {
    SqlType sql = schemas.find(TableId.of(spelling.table())).columns().get(1).type();
    return requireNonNullElse(DatabaseTypes.MYSQL.find(sql), DataType.STRING);
  }
}
