package dev.beamcdc.io.debezium.mysql;

import static java.util.stream.Collectors.toSet;

import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.Catalog;
import dev.beamcdc.io.debezium.database.KeyColumn;
import dev.beamcdc.io.debezium.database.LogListener;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.LogUpkeep;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.Rename;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** MySQL or MariaDB. */
public final class MysqlDatabase implements SourceDatabase {
  private static final Logger LOG = LoggerFactory.getLogger(MysqlDatabase.class);

  /** Unlike referential_constraints, this view is open to a user who has only SELECT. */
  private static final String FOREIGN_KEYS =
      """
      SELECT constraint_name, table_name, column_name,
        referenced_table_schema, referenced_table_name, referenced_column_name
      FROM information_schema.key_column_usage
      WHERE table_schema = ? AND referenced_table_name IS NOT NULL
      ORDER BY table_name, constraint_name, ordinal_position
      """;

  private final Session session;
  private final Source source;

  public MysqlDatabase(CaptureSettings settings) throws SQLException {
    this.session = Session.open(settings);
    this.source =
        new Source(settings, session.server(), new MysqlCatalog(settings, session.server()));
  }

  @Override
  public List<Problem> problems() throws SQLException {
    Set<String> ignored = new DriverSettings(source.settings()).ignored();
    if (!ignored.isEmpty()) {
      LOG.warn("{}: the driver properties {} have no effect", source.settings(), ignored);
    }
    return ServerChecks.problems(session, source.settings());
  }

  @Override
  public void recallRenames(List<Rename> renames) {
    renames.forEach(source.catalog().excluded()::remember);
  }

  @Override
  public List<Rename> renames() {
    return source.catalog().excluded().renames();
  }

  @Override
  public Catalog catalog() throws SQLException {
    return source.catalog().read(session);
  }

  @Override
  public SourceTriggers triggers(Set<TableId> tables) throws SQLException {
    Set<SourceTriggers.Trigger> all = new HashSet<>();
    for (String database : tables.stream().map(TableId::schemaName).collect(toSet())) {
      all.addAll(
          session.query(
              "SELECT event_object_table, trigger_name FROM information_schema.triggers WHERE event_object_schema = ?",
              row -> new SourceTriggers.Trigger(row.getString(1), row.getString(2)),
              database));
    }
    Grants grants = Grants.of(session);
    return new SourceTriggers(
        NativeType.MYSQL, all, tables.stream().allMatch(table -> grants.hasOn(table, "TRIGGER")));
  }

  @Override
  public long serverTime() throws SQLException {
    return Long.parseLong(
        session.text("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000"));
  }

  /** The binlog carries every table. */
  @Override
  public Set<TableId> follow(List<SourceTable> tables) {
    return Set.of();
  }

  @Override
  public LogOffset begin() throws SQLException {
    return new BinlogStart(source, session).begin();
  }

  @Override
  public Resumption resume(LogOffset checkpointed) throws SQLException {
    return new BinlogResumption(source.settings(), session).resume(checkpointed);
  }

  @Override
  public LogOffset markLog() throws SQLException {
    return new BinlogFiles(session).end();
  }

  @Override
  public LogReader readLog(LogOffset from, LogListener listener) throws SQLException {
    Session lookups = source.connect();
    try {
      return new BinlogReader(source, lookups, from, listener);
    } catch (SQLException | RuntimeException e) {
      lookups.close();
      throw e;
    }
  }

  @Override
  public LogUpkeep upkeep() {
    return new BinlogUpkeep(new BinlogFiles(session));
  }

  /** MariaDB opens each table that it is asked about, so only the selected databases are named. */
  @Override
  public Map<TableId, Long> estimatedRows() throws SQLException {
    Predicate<TableId> selected = source.settings().tables().matcher();
    Set<String> databases =
        session
            .query(
                "SELECT table_schema, table_name FROM information_schema.tables",
                row -> TableId.of(row.getString(1), row.getString(2)))
            .stream()
            .filter(selected)
            .map(TableId::schemaName)
            .collect(toSet());
    Map<TableId, Long> rows = new HashMap<>();
    for (String database : databases) {
      session
          .query(
              "SELECT table_name, table_rows FROM information_schema.tables"
                  + " WHERE table_schema = ? AND table_rows > 0",
              row -> Map.entry(TableId.of(database, row.getString(1)), row.getLong(2)),
              database)
          .forEach(estimate -> rows.put(estimate.getKey(), estimate.getValue()));
    }
    return rows;
  }

  @Override
  public List<ForeignKey> foreignKeys(Set<TableId> tables) throws SQLException {
    List<KeyColumn> columns = new ArrayList<>();
    for (String database : tables.stream().map(TableId::schemaName).distinct().toList()) {
      columns.addAll(
          session.query(
              FOREIGN_KEYS,
              row ->
                  new KeyColumn(
                      row.getString(1),
                      TableId.of(database, row.getString(2)),
                      row.getString(3),
                      TableId.of(row.getString(4), row.getString(5)),
                      row.getString(6)),
              database));
    }
    return KeyColumn.toKeys(columns);
  }

  @Override
  public TableReader tableReader() throws SQLException {
    return new MysqlTableReader(source);
  }

  @Override
  public void close() {
    session.close();
  }
}
