package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends values of each type through a job to the JDBC sink. The database then turns the sink's
 * value back into the declared type, and it must be the one that was written.
 */
class LiveTypesTest {
  private static final Path TABLES = Path.of("src/test/resources/types");

  private record Column(String name, String declared) {}

  @TempDir Path folder;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> cells = new ArrayList<>();
  private final Map<Integer, String> rowErrors = new TreeMap<>();

  @Test
  void postgres() throws Exception {
    Database database = DatabaseServer.postgres().newDatabase();
    database.execute(
        "CREATE TYPE mood AS ENUM ('sad', 'très bien')",
        "CREATE TYPE pair AS (a INT, b TEXT)",
        "CREATE DOMAIN price AS NUMERIC(8, 2)",
        "CREATE EXTENSION hstore");
    fill(database, "postgres", "SET timezone = 'UTC'");

    copy(database, "postgres", DatabaseServer.postgres(), database.name() + ".public.");

    database.execute(
        restoring(
            column ->
                column.name()
                    + (column.declared().equals("bit(1)") ? "::int::" : "::text::")
                    + column.declared()));
    compare(database, column -> column.name() + "::text");
  }

  @Test
  void mariadb() throws Exception {
    Database database = DatabaseServer.mariadb().newDatabase();
    String session = "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'";
    fill(database, "mariadb", session);

    copy(database, "mariadb", DatabaseServer.mariadb(), database.name() + ".");

    database.execute(session, restoring(Column::name));
    compare(
        database,
        column ->
            (column.declared().startsWith("FLOAT") ? "CAST(%s AS DOUBLE)" : "HEX(CONCAT(%s))")
                .formatted(column.name()));
  }

  /** Makes a row for each value. Its id is the value's place in {@code cells}. */
  private void fill(Database database, String vendor, String session) throws IOException {
    List<String> inserts = new ArrayList<>(List.of(session));
    for (String line : Files.readAllLines(TABLES.resolve(vendor + "-types.txt"))) {
      List<String> parts = Splitter.on(" | ").trimResults().splitToList(line);
      var column = new Column("c" + columns.size(), parts.get(0));
      columns.add(column);
      // A cell is a literal, perhaps followed by an arrow and what the source makes of it.
      for (String cell : parts.subList(2, parts.size())) {
        if (cell.endsWith("(row error)")) {
          rowErrors.put(cells.size(), column.name());
        }
        inserts.add(
            "INSERT INTO written (id, %s) VALUES (%s, %s)"
                .formatted(column.name(), cells.size(), cell.replaceFirst(" -> .*", "")));
        cells.add(column.declared() + " " + cell);
      }
    }
    String definition =
        " (id INT PRIMARY KEY, " + each(it -> it.name() + " " + it.declared()) + ")";
    database.execute("CREATE TABLE written" + definition, "CREATE TABLE restored" + definition);
    database.execute(inserts.toArray(String[]::new));
  }

  private void copy(Database database, String vendor, DatabaseServer server, String prefix)
      throws Exception {
    String yaml =
        """
        source:
          type: %1$s
          hostname: 127.0.0.1
          port: %2$s
          username: %3$s
          password: %4$s
          tables: %5$swritten
          scan.startup.mode: snapshot
        route: [{source-table: %5$swritten, sink-table: %5$scopied}]
        sink: {type: jdbc, url: '%6$s', username: %3$s, password: %4$s}
        pipeline: {dead-letter: {path: rejected}}
        """
            .formatted(
                vendor,
                server.port(),
                database.username(),
                database.password(),
                prefix,
                database.url());
    Path file = Files.writeString(folder.resolve("types.yaml"), yaml);
    Outcome outcome = Outcome.of("run", file.toString(), "--profile=direct");
    assertEquals(0, outcome.status(), outcome.err());
  }

  private String restoring(Function<Column, String> conversion) {
    return "INSERT INTO restored SELECT id, " + each(conversion) + " FROM copied";
  }

  private void compare(Database database, Function<Column, String> text) throws Exception {
    String select = "SELECT id, " + each(it -> text.apply(it) + " AS " + it.name()) + " FROM ";
    var written = CrashRoute.rows(database, select + "written");
    var restored = CrashRoute.rows(database, select + "restored");
    List<String> wrong = new ArrayList<>();
    for (int id = 0; id < cells.size(); id++) {
      boolean zeroDate = cells.get(id).endsWith("-> null");
      Map<String, String> expected = zeroDate ? Map.of("id", "" + id) : written.get(id);
      if (rowErrors.containsKey(id)
          ? restored.containsKey(id)
          : !expected.equals(restored.get(id))) {
        wrong.add(cells.get(id) + ": " + restored.get(id) + " for " + expected);
      }
    }
    assertEquals("", String.join("\n", wrong));

    Map<Integer, String> causes = new TreeMap<>();
    for (JsonNode letter : Captures.rows(folder.resolve("rejected"))) {
      causes.put(letter.at("/change/after/id").asInt(), letter.get("cause").asText());
    }
    assertEquals(rowErrors.keySet(), causes.keySet());
    rowErrors.forEach(
        (id, column) -> assertThat(causes.get(id), containsString("column '" + column + "'")));
  }

  private String each(Function<Column, String> sql) {
    return columns.stream().map(sql).collect(joining(", "));
  }
}
