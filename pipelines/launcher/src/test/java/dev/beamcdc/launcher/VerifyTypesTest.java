package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No value of any type raises a false alarm in {@code verify}, and each wrong one is found. */
class VerifyTypesTest {
  private static final Path TYPES = Path.of("src/test/resources/types");
  private static final String DEAD_LETTERS = "pipeline: {dead-letter: {path: rejected}}\n";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "postgres, postgres", "postgres, mariadb", "postgres, sqlite",
    "mariadb, postgres", "mariadb, mariadb", "mariadb, sqlite"
  })
  void everyType(String source, String sink) throws Exception {
    var copy = new VerifiedCopy(source, sink, folder);
    int values = fill(copy, source);
    copy.takeSnapshot(DEAD_LETTERS);
    List<String> ids =
        copy.sink.query("SELECT id FROM typed ORDER BY id").stream().map(it -> it.get(0)).toList();
    int deadLetters = Captures.rows(folder.resolve("rejected")).size();
    assertEquals(values, ids.size() + deadLetters);
    assertThat(
        copy.verify(1),
        containsString("typed: %s rows, %s missing\n".formatted(values, deadLetters)));
    copy.source.execute("DELETE FROM typed WHERE id NOT IN (" + String.join(", ", ids) + ")");
    copy.verify(0);

    // Each row gets its neighbour's values: another value of the same type, or NULL.
    var right = copy.sink.query("SELECT * FROM typed ORDER BY id");
    copy.sink.execute(
        "UPDATE typed SET id = id + 1000",
        IntStream.range(0, ids.size())
            .mapToObj(i -> "WHEN %s THEN %s".formatted(ids.get(i), ids.get((i + 1) % ids.size())))
            .collect(joining(" ", "UPDATE typed SET id = CASE id - 1000 ", " END")));
    assertNotEquals(right, copy.sink.query("SELECT * FROM typed ORDER BY id"));
    assertThat(copy.verify(0, "--repair"), not(containsString("missing")));
    var repaired = copy.sink.query("SELECT * FROM typed ORDER BY id");
    for (int row = 0; row < right.size(); row++) {
      assertEquals(right.get(row), repaired.get(row));
    }
  }

  /** Makes a column for each type and a row for each value. Returns how many rows there are. */
  private static int fill(VerifiedCopy copy, String vendor) throws IOException {
    List<String> statements =
        new ArrayList<>(
            vendor.equals("postgres")
                ? List.of(
                    "CREATE TYPE mood AS ENUM ('sad', 'très bien')",
                    "CREATE TYPE pair AS (a INT, b TEXT)",
                    "CREATE DOMAIN price AS NUMERIC(8, 2)",
                    "CREATE EXTENSION hstore")
                : List.of("SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'"));
    List<String> columns = new ArrayList<>(List.of("id INT PRIMARY KEY"));
    List<String> inserts = new ArrayList<>();
    for (String line : Files.readAllLines(TYPES.resolve(vendor + "-types.txt"))) {
      List<String> parts = Splitter.on(" | ").trimResults().splitToList(line);
      String name = "c" + columns.size();
      columns.add(name + " " + parts.get(0));
      for (String cell : parts.subList(2, parts.size())) {
        inserts.add(
            "INSERT INTO typed (id, %s) VALUES (%s, %s)"
                .formatted(name, inserts.size(), cell.replaceFirst(" -> .*", "")));
      }
    }
    statements.add("CREATE TABLE typed (" + String.join(", ", columns) + ")");
    statements.addAll(inserts);
    copy.source.execute(statements.toArray(String[]::new));
    return inserts.size();
  }

  @Test
  void typesThatTheUserChoseInPostgres() throws Exception {
    usersTypes(
        "postgres",
        "CREATE TYPE \"Mood\" AS ENUM ('sad', 'ok'); CREATE TABLE loose (id uuid PRIMARY KEY,"
            + " doc jsonb, code char(6), amount numeric(12, 4), at timestamp(3), mood \"Mood\","
            + " ratio double precision, own text DEFAULT 'mine')");
  }

  @Test
  void typesThatTheUserChoseInMariadb() throws Exception {
    usersTypes(
        "mariadb",
        "CREATE TABLE loose (id char(36) PRIMARY KEY, doc json, code char(6), amount decimal(12, 4),"
            + " at datetime(3), mood enum('SAD', 'OK'), ratio double, own char(4) DEFAULT 'mine')");
  }

  private void usersTypes(String sink, String table) throws Exception {
    var copy = new VerifiedCopy("postgres", sink, folder);
    copy.source.execute(
        "CREATE TABLE loose (id text PRIMARY KEY, doc text, code text, amount int, at date,"
            + " mood text, ratio real)",
        """
        INSERT INTO loose VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '{"b":1,  "a":[1.50]}',
          'ab ', 100, '2024-02-29', 'ok', 1.1)""");
    copy.sink.execute(table);
    copy.takeSnapshot("");
    copy.sink.execute("UPDATE loose SET own = 'your'");
    copy.verify(0);

    copy.sink.execute(
        "UPDATE loose SET doc = '{\"a\": [1.5], \"b\": 2}', code = ' ab', amount = 100.0001,"
            + " at = '2024-02-29 00:00:00.001', mood = 'sad', ratio = 1.1");
    assertThat(
        copy.verify(0, "--repair"), containsString(" in doc, code, amount, at, mood, ratio"));
    copy.verify(0);
    assertEquals(List.of(List.of("your")), copy.sink.query("SELECT own FROM loose"));

    copy.source.execute("UPDATE loose SET mood = 'unheard of'");
    assertThat(copy.verify(1, "--repair"), containsString("1 row, 1 differing\n"));
  }

  @ParameterizedTest
  @CsvSource({"postgres", "mariadb", "sqlite"})
  void rowsWithoutAKeyAreFoundByValuesOfAnyType(String sink) throws Exception {
    var copy = new VerifiedCopy("postgres", sink, folder);
    copy.source.execute(
        """
        CREATE TABLE heap AS SELECT n, 'a '::char(4) a, '\\x00ff'::bytea b, 1.50 c, now() d, true e,
          1.1::real f, 0.1::float8 g, '{"a": 1}'::jsonb h, ARRAY[1, NULL] i, NULL::text j
        FROM generate_series(1, 2) n""");
    copy.takeSnapshot("");
    var right = copy.sink.query("SELECT * FROM heap ORDER BY n");
    copy.sink.execute("UPDATE heap SET n = 1", "INSERT INTO heap SELECT * FROM heap");
    assertThat(copy.verify(0, "--repair"), containsString("1 missing, 3 extra, 4 repaired"));
    assertEquals(right, copy.sink.query("SELECT * FROM heap ORDER BY n"));
  }

  @ParameterizedTest
  @CsvSource({"postgres", "mariadb", "sqlite"})
  void anExtraRowIsRemovedWhateverItsKey(String sink) throws Exception {
    var copy = new VerifiedCopy("postgres", sink, folder);
    copy.source.execute(
        """
        CREATE TABLE keyed (a char(4), b bytea, c numeric(8, 3), d timestamptz, e date, f boolean,
          g uuid, h time, i timestamp, n int, PRIMARY KEY (a, b, c, d, e, f, g, h, i))""",
        """
        INSERT INTO keyed SELECT 'abcd', '\\x00ff', 1.5, '2024-01-02 03:04:05.678+02', '2024-01-02',
          n = 1, md5('x')::uuid, '10:00:00.5', '2024-01-02', n FROM generate_series(1, 2) n""");
    copy.takeSnapshot("");
    copy.source.execute("DELETE FROM keyed WHERE n = 1");
    assertThat(copy.verify(0, "--repair"), containsString("1 row, 1 extra, 1 repaired"));
    assertEquals(List.of(List.of("2")), copy.sink.query("SELECT n FROM keyed"));
    // The key was read back exactly, or its entry would not have been found.
    assertEquals(
        1, copy.sink.query("SELECT 1 FROM beam_cdc_keys WHERE deleted_at IS NOT NULL").size());
  }
}
