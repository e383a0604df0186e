package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.Flavour;
import dev.beamcdc.launcher.SoakTable.Kind;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The database that a {@link Soak}'s job follows, with its tables and their rules. */
final class SoakSource implements AutoCloseable {
  /** Its one row shows when the job has caught up. */
  static final String PULSE = "pulse";

  static final int PARTITIONS = 4;
  static final int PARTITION_KEYS = 30;

  final Database database;
  final SoakServer server;
  final boolean isPostgres;
  final List<SoakTable> tables = new CopyOnWriteArrayList<>();
  private final DatabaseServer process;

  SoakSource(DatabaseServer process, Random random) {
    this.process = process;
    database = process.newDatabase("shop");
    server = SoakServer.of(process);
    isPostgres = process.flavour() == Flavour.POSTGRES;
    tables.addAll(
        List.of(
            new SoakTable("steady", Kind.STEADY),
            new SoakTable("people", Kind.PLAIN),
            new SoakTable("members", Kind.SECRET_KEY),
            new SoakTable("visits", Kind.KEYLESS),
            new SoakTable("parts", Kind.PARTITIONED),
            new SoakTable("seats", Kind.UNIQUE),
            new SoakTable("parents", Kind.PARENT),
            new SoakTable("children", Kind.CHILD),
            new SoakTable("guest0", Kind.GUEST),
            new SoakTable("guest1", Kind.GUEST)));
    tables.forEach(table -> database.execute(create(table, random).toArray(String[]::new)));
    database.execute(
        "CREATE TABLE " + PULSE + " (id INT PRIMARY KEY, n INT, v TEXT)",
        "INSERT INTO " + PULSE + " VALUES (1, 0, '')");
  }

  /** The statements that make a table and fill it. */
  List<String> create(SoakTable table, Random random) {
    String columns =
        "id %s NOT NULL, n INT NOT NULL, v TEXT, email TEXT"
            .formatted(table.kind == Kind.SECRET_KEY ? "VARCHAR(20)" : "INT");
    String keyed = "(" + columns + ", PRIMARY KEY (id)";
    String definition =
        switch (table.kind) {
          case KEYLESS -> "(" + columns + ")";
          case HEIR -> "(PRIMARY KEY (id)) INHERITS (steady)";
          case PARTITIONED -> keyed + ") PARTITION BY RANGE (id)" + mariadbPartitions();
          case UNIQUE -> keyed + ", UNIQUE (n))";
          case CHILD ->
              keyed
                  + ", FOREIGN KEY (n) REFERENCES parents (id) ON DELETE CASCADE ON UPDATE CASCADE)";
          default -> keyed + ")";
        };
    List<String> sql = new ArrayList<>(List.of("CREATE TABLE " + table.name + " " + definition));
    if (isPostgres) {
      String alter = "ALTER TABLE " + table.name;
      sql.add(alter + " ALTER v SET STORAGE EXTERNAL, ALTER email SET STORAGE EXTERNAL");
      if (table.kind == Kind.KEYLESS || table.kind == Kind.CHILD) {
        sql.add(alter + " REPLICA IDENTITY FULL");
      }
      for (int i = 0; table.kind == Kind.PARTITIONED && i < PARTITIONS; i++) {
        sql.add("CREATE TABLE parts_" + i + " PARTITION OF parts " + bounds(i));
      }
    }
    sql.add(fill(table, random));
    return sql;
  }

  private String mariadbPartitions() {
    return isPostgres
        ? ""
        : IntStream.range(0, PARTITIONS).mapToObj(this::bounds).collect(joining(", ", " (", ")"));
  }

  String bounds(int partition) {
    int from = partition * PARTITION_KEYS;
    return isPostgres
        ? "FOR VALUES FROM (%s) TO (%s)".formatted(from, from + PARTITION_KEYS)
        : "PARTITION p%s VALUES LESS THAN (%s)".formatted(partition, from + PARTITION_KEYS);
  }

  /** A statement that adds most of the keys which the table lacks. */
  String fill(SoakTable table, Random random) {
    return insert(
        table,
        IntStream.range(0, table.keys()).filter(key -> table.kind == Kind.PARENT || key % 5 != 0),
        random);
  }

  /** A statement that adds those of these keys which the table lacks. */
  String insert(SoakTable table, IntStream keys, Random random) {
    return (isPostgres
            ? "INSERT INTO %s %s VALUES %s ON CONFLICT DO NOTHING"
            : "INSERT IGNORE INTO %s %s VALUES %s")
        .formatted(
            table.name,
            table.insertColumns(),
            keys.mapToObj(key -> table.row(key, random)).collect(joining(", ")));
  }

  List<SoakTable> tables(Kind... kinds) {
    return tables(List.of(kinds));
  }

  List<SoakTable> tables(List<Kind> kinds) {
    return tables.stream().filter(table -> kinds.contains(table.kind)).toList();
  }

  List<String> columns(SoakTable table) throws SQLException {
    try (Connection reader = database.connect()) {
      return columns(reader, table);
    }
  }

  private static List<String> columns(Connection reader, SoakTable table) throws SQLException {
    String query = "SELECT * FROM " + table.name + " LIMIT 0";
    return List.copyOf(QueryResult.of(reader, query).columns().keySet());
  }

  /** What each rule gives as a query, by the table's name. */
  Map<String, QueryResult> expected() throws SQLException {
    Map<String, QueryResult> expected = new LinkedHashMap<>();
    try (Connection reader = database.connect();
        Statement settings = reader.createStatement()) {
      if (isPostgres) {
        // A migration changes the database's own.
        settings.execute(
            "SET intervalstyle = postgres; SET bytea_output = hex; SET extra_float_digits = 3");
      }
      for (SoakTable table : tables) {
        String query = table.rule.sql(table, columns(reader, table), isPostgres);
        expected.put(table.name, QueryResult.of(reader, query));
      }
    }
    return expected;
  }

  /** How a rule or a command names a table. */
  String pattern(String table) {
    return (isPostgres ? "public." : "shop.") + table;
  }

  /** The pipeline file's source and rules. */
  String yaml() {
    var yaml =
        new StringBuilder(
            """
            source:
              type: %s
              hostname: 127.0.0.1
              port: %s
              username: %s
              password: %s
              tables: shop.%s
              scan.incremental.snapshot.chunk.size: 24
              debezium.heartbeat.interval.ms: 500
            transform:
              - source-table: %s
            """
                .formatted(
                    process.flavour().name().toLowerCase(Locale.ROOT),
                    server.proxy().port(),
                    database.username(),
                    database.password(),
                    isPostgres ? "public.\\.*\n  slot.name: soak" : "\\.*",
                    pattern(PULSE)));
    for (SoakTable table : tables) {
      if (!table.name.startsWith("guest")) {
        yaml.append(table.rule.yaml(pattern(table.name), table));
      } else if (table.name.equals("guest0")) {
        yaml.append(table.rule.yaml(pattern("guest\\.*"), table));
      }
    }
    return yaml.toString();
  }

  @Override
  public void close() throws IOException {
    server.proxy().close();
    process.close();
  }
}
