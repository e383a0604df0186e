package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.SourceFixture;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.Drift;
import dev.beamcdc.io.debezium.database.SourceTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What two definitions of a table say about the DDL between them. */
class DriftTest {
  /** Each case has a schema of its own, with these types. */
  private static final String TYPES =
      """
      CREATE TYPE mood AS ENUM ('sad', 'glad');
      CREATE TYPE pair AS (a INT, m mood);
      CREATE DOMAIN seven AS INT DEFAULT 7;
      CREATE DOMAIN moods AS mood[];
      """;

  private static final Map<String, String> SHAPES =
      Map.of(
          "text",
          "CREATE TABLE t (id INT PRIMARY KEY, n INT, v VARCHAR(5), body TEXT); INSERT INTO t VALUES (1, 1)",
          "plain",
          "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 1)",
          "filled",
          "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); ALTER TABLE t ADD n INT DEFAULT 1",
          "full",
          "CREATE TABLE t (id INT PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY FULL",
          "named",
          "CREATE TABLE t (id TEXT PRIMARY KEY, g INT GENERATED ALWAYS AS (1) STORED)",
          "enum",
          "CREATE TABLE t (id INT PRIMARY KEY, m mood)",
          "domain",
          "CREATE TABLE t (id INT PRIMARY KEY, m moods)",
          "pair",
          "CREATE TABLE t (id INT PRIMARY KEY, p pair[])",
          "parted",
          """
          CREATE TABLE t (id INT PRIMARY KEY, n INT) PARTITION BY LIST (id);
          CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1); INSERT INTO t VALUES (1, 1)
          """);

  @Test
  void eachCommandCausesAReloadOnlyIfItMayHaveChangedRows() throws Exception {
    List<List<String>> cases =
        Resources.readLines(DriftTest.class.getResource("drift.txt"), UTF_8).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(Splitter.on(" | ").trimResults()::splitToList)
            .toList();
    SourceFixture source = Sources.postgres();
    List<String> setUp = new ArrayList<>();
    List<String> commands = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      setUp.add(
          "CREATE SCHEMA s%1$s; SET search_path = s%1$s; %2$s %3$s"
              .formatted(i, TYPES, SHAPES.get(cases.get(i).get(0))));
      commands.add("SET search_path = s" + i);
      Splitter.on("; ")
          .split(cases.get(i).get(1).replace("$PUB", "beam_cdc_" + source.database().name()))
          .forEach(commands::add);
    }
    source.execute(setUp.toArray(String[]::new));
    try (var database = new PostgresDatabase(Sources.settings(source))) {
      Map<String, String> before =
          Maps.transformValues(followed(database), SourceTable::definition);
      source.execute(commands.toArray(String[]::new));
      Map<String, SourceTable> after = followed(database);
      List<String> wrong = new ArrayList<>();
      for (int i = 0; i < cases.size(); i++) {
        String found = describe(after.get("s" + i).driftSince(before.get("s" + i)));
        if (!found.replace("s" + i + ".", "").equals(cases.get(i).get(2))) {
          wrong.add(cases.get(i) + " gave: " + found);
        }
      }
      assertEquals("", String.join("\n", wrong));
      assertEquals(
          Map.copyOf(Maps.transformValues(after, SourceTable::definition)),
          Map.copyOf(Maps.transformValues(followed(database), SourceTable::definition)));
    }
  }

  private static Map<String, SourceTable> followed(PostgresDatabase database) throws SQLException {
    List<SourceTable> tables =
        database.catalog().selected().stream()
            .filter(it -> it.id().tableName().equals("t"))
            .toList();
    assertEquals(Set.of(), database.follow(tables));
    return Maps.uniqueIndex(tables, table -> table.id().schemaName());
  }

  private static String describe(Drift drift) {
    return requireNonNullElse(drift.reload(), "nothing")
        + (drift.columns().isEmpty() ? "" : " (" + drift.columns() + ")");
  }

  @Test
  void aChangedColumnListCausesAReload() throws SQLException {
    CaptureSettings all = Sources.settings(Sources.postgres(SHAPES.get("plain")));
    try (var with = new PostgresDatabase(all);
        var without =
            new PostgresDatabase(all.with(CaptureSettings.EXCLUDED_COLUMNS, "public.t.n"))) {
      SourceTable wide = Sources.table(with, "t");
      SourceTable narrow = Sources.table(without, "t");
      assertEquals(
          "the column n is no longer captured (n dropped)",
          describe(narrow.driftSince(wide.definition())));
      assertEquals("the column n is now captured", describe(wide.driftSince(narrow.definition())));
    }
  }

  @Test
  void aPublicationOfAllTablesLetsATableBeUnloggedForAWhile() throws SQLException {
    SourceFixture source =
        Sources.postgres(
            SHAPES.get("text"),
            "CREATE PUBLICATION every FOR ALL TABLES WITH (publish_via_partition_root)");
    try (var database =
        new PostgresDatabase(Sources.settings(source).with(Publication.NAME, "every"))) {
      String before = followed(database).get("public").definition();
      source.execute("VACUUM FULL t", "TRUNCATE t");
      assertEquals(Drift.NONE, followed(database).get("public").driftSince(before));
      source.execute("ALTER TABLE t SET UNLOGGED", "ALTER TABLE t SET LOGGED");
      assertEquals(
          "it was rewritten, and may have been unlogged",
          describe(followed(database).get("public").driftSince(before)));
    }
  }

  /** Checkpoints hold this text. Never change it. */
  @Test
  void aDefinitionOfVersion1IsRead() {
    String frozen =
        """
        [1,"16400.740.16401",3,[1],[[1,"id",23,"",731,0,false,0,0],\
        [3,"m",16390,"\\"C\\"",735,16399,true,16394,-42]],[[16385,0,0,0],[16395,16402,16398,733]],\
        16389,[[2,"tin","public.t.ssn"]]]""";
    var definition =
        new TableDefinition(
            1,
            "16400.740.16401",
            3,
            List.of(1),
            List.of(
                new TableDefinition.Column(1, "id", 23, "", 731, 0, false, 0, 0),
                new TableDefinition.Column(3, "m", 16390, "\"C\"", 735, 16399, true, 16394, -42)),
            List.of(
                new TableDefinition.Storage(16385, 0, 0, 0),
                new TableDefinition.Storage(16395, 16402, 16398, 733)),
            16389,
            List.of(new TableDefinition.Exclusion(2, "tin", "public.t.ssn")));
    assertEquals(definition, TableDefinition.parse(frozen));
    assertEquals(frozen, definition.toJson());
    assertEquals(
        ErrorCode.UNUSABLE_STATE,
        assertThrows(CaptureException.class, () -> TableDefinition.parse("[2,\"\"]")).code());

    var type =
        new PostgresType(
            16390,
            16390,
            "mood",
            -1,
            "",
            Set.of("sad"),
            List.of(new PostgresType.Part(16392, "16392 730")),
            NativeType.unknown(NativeType.POSTGRES));
    assertEquals(4278910711918488376L, type.hashUpTo(16392));
  }
}
