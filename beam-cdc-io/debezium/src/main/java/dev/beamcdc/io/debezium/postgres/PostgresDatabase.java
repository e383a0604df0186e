package dev.beamcdc.io.debezium.postgres;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.Catalog;
import dev.beamcdc.io.debezium.database.CatalogConnection;
import dev.beamcdc.io.debezium.database.KeyColumn;
import dev.beamcdc.io.debezium.database.LogListener;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.LogUpkeep;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** PostgreSQL 13 or later, read through a logical replication slot. */
public final class PostgresDatabase implements SourceDatabase {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresDatabase.class);

  private static final String MAY_REPLICATE =
      """
      EXISTS (SELECT FROM pg_roles WHERE
        rolname = current_user AND (rolsuper OR rolreplication)
        OR rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER'))
      """;

  /** A partition's rows count for the table at its root. */
  private static final String ESTIMATES =
      """
      SELECT coalesce(pg_partition_root(oid)::oid, oid), sum(reltuples)::int8
      FROM pg_class WHERE relkind = 'r' AND reltuples > 0 GROUP BY 1
      """;

  /** A partition's key counts for the table at its root. */
  private static final String FOREIGN_KEYS =
      """
      SELECT c.oid::text, coalesce(pg_partition_root(conrelid)::oid, conrelid), own.attname,
        coalesce(pg_partition_root(confrelid)::oid, confrelid), parent.attname
      FROM pg_constraint c
      CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY k (own, parent, place)
      JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = k.own
      JOIN pg_attribute parent ON parent.attrelid = confrelid AND parent.attnum = k.parent
      WHERE contype = 'f' AND conparentid = 0 ORDER BY c.oid, k.place
      """;

  private final CaptureSettings settings;
  private final PostgresConnection connection;
  private final CatalogConnection sql;
  private final PostgresCatalog catalog;
  private final ReplicationSlot slot;
  private final EmptyPartitions emptyPartitions = new EmptyPartitions();

  /** The selected tables of the last catalog by OID, which the log reader compares with the log. */
  private volatile Map<Long, PostgresTable> latest = Map.of();

  /** The name that a table had before a catalog showed it under another, or not at all. */
  private final Map<Long, TableId> formerNames = new ConcurrentHashMap<>();

  private Set<TableId> unpublished = Set.of();

  public PostgresDatabase(CaptureSettings settings) throws SQLException {
    this.settings = settings;
    this.catalog = new PostgresCatalog(settings);
    this.connection = PostgresConnection.open(settings);
    this.sql = connection.sql;
    this.slot = new ReplicationSlot(connection, settings);
  }

  @Override
  public List<Problem> problems() throws SQLException {
    List<Problem> problems = new ArrayList<>();
    if (!settings.followsLog()) {
      return problems;
    }
    Publication publication = Publication.read(connection, settings, List.of());
    if (!sql.text("SHOW wal_level").equals("logical")) {
      problems.add(
          new Problem(
              "wal_level is not logical",
              "ALTER SYSTEM SET wal_level = logical; -- then restart the server"));
    }
    if (sql.text("SHOW max_wal_senders").equals("0")) {
      problems.add(
          new Problem(
              "max_wal_senders is 0",
              "ALTER SYSTEM SET max_wal_senders = 10; -- then restart the server"));
    }
    if (!sql.isTrue(MAY_REPLICATE)) {
      problems.add(
          new Problem(
              "the user may not replicate", "ALTER ROLE " + publication.user() + " REPLICATION;"));
    }
    if (sql.isTrue("pg_is_in_recovery()")) {
      problems.add(new Problem("the server is a standby; name the primary", ""));
    }
    problems.addAll(slot.problems(publication));
    problems.addAll(publication.problems());
    return problems;
  }

  @Override
  public void recall(List<String> definitions) {
    definitions.stream()
        .map(TableDefinition::parse)
        .forEach(table -> catalog.excluded.remember(table.storage(), table.excluded()));
  }

  @Override
  public Catalog catalog() throws SQLException {
    Predicate<TableId> selected = settings.tables().matcher();
    Set<TableId> names = new LinkedHashSet<>();
    Map<Long, PostgresTable> tables =
        connection.reading(
            () -> {
              Map<Long, TableId> all = PostgresCatalog.names(sql);
              names.addAll(all.values());
              formerNames.keySet().retainAll(all.keySet());
              return catalog.tables(
                  connection, List.copyOf(Maps.filterValues(all, selected::test).keySet()));
            });
    if (settings.followsLog()) {
      emptyPartitions.mark(connection, tables.values());
    }
    latest.forEach(
        (oid, old) -> {
          PostgresTable now = tables.get(oid);
          if (now == null || !now.id().equals(old.id())) {
            formerNames.putIfAbsent(oid, old.id());
          }
        });
    latest = tables;
    return new Catalog(names, List.copyOf(tables.values()));
  }

  /**
   * Release e964f03 left out generated columns, read heirs' rows as their parent's, and made its
   * own choice among unique indexes.
   */
  @Override
  public Set<TableId> capturedByVersion1(List<String> scope, List<SourceTable> tables) {
    Set<String> known = Set.copyOf(scope);
    return own(tables).stream()
        .filter(table -> known.contains(table.oid() + " " + table.root().quoted()))
        .filter(table -> table.root().form() != PostgresRelation.Form.INHERITED)
        .filter(table -> table.keyIndex == null || table.keyIndex.primary())
        .filter(table -> table.captured().stream().noneMatch(PostgresColumn::isGenerated))
        .map(PostgresTable::id)
        .collect(toSet());
  }

  @Override
  public SourceTriggers triggers(Set<TableId> tables) throws SQLException {
    List<SourceTriggers.Trigger> all =
        sql.query(
            "SELECT relname, tgname FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid WHERE NOT tgisinternal",
            row -> new SourceTriggers.Trigger(row.getString(1), row.getString(2)));
    return new SourceTriggers(NativeType.POSTGRES, Set.copyOf(all), true);
  }

  @Override
  public long serverTime() throws SQLException {
    return Long.parseLong(sql.text("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::int8"));
  }

  @Override
  public Set<TableId> follow(List<SourceTable> tables) throws SQLException {
    int minor = sql.connection().getMetaData().getDatabaseMinorVersion();
    // A slot that is created afterwards waits for the running transactions anyway.
    boolean awaitsWriters = Publisher.needsNoWriters(connection.version, minor) && slot.exists();
    Set<TableId> waiting =
        new Publisher(connection, catalog, settings, awaitsWriters).publish(own(tables));
    for (TableId table : Sets.difference(waiting, unpublished)) {
      LOG.warn("The table {} is not captured yet, since publishing it waits for a lock.", table);
    }
    unpublished = waiting;
    return waiting;
  }

  @Override
  public LogOffset begin() throws SQLException {
    // The server cannot decode changes from before the publication was created.
    Publication publication = Publication.read(connection, settings, List.of());
    CaptureException.refuse(settings, slot.problems(publication));
    if (!publication.exists()) {
      sql.execute(publication.creating());
    }
    try {
      return slot.begin();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CaptureException(
          ErrorCode.INTERRUPTED, settings + ": stopped while creating the slot");
    }
  }

  @Override
  public boolean waitsForTransactions() {
    return slot.isBlocked();
  }

  @Override
  public Resumption resume(LogOffset checkpointed) throws SQLException {
    return slot.resume(checkpointed);
  }

  /**
   * The server sends only what it has flushed. A commit flushes all before it, so one is made if
   * the log does not end with one. An idle server is not written to.
   */
  @Override
  public LogOffset markLog() throws SQLException {
    long end = connection.lsn("pg_current_wal_insert_lsn()");
    if (connection.lsn("pg_current_wal_flush_lsn()") < end) {
      sql.execute("SELECT pg_logical_emit_message(true, 'beam-cdc', '')");
    }
    return ReplicationSlot.offset(settings, end, "");
  }

  @Override
  public LogReader readLog(LogOffset from, LogListener listener) throws SQLException {
    if (connection.takesAnyStandby()) {
      LOG.warn(
          "synchronous_standby_names has a *, so {} may take the job for a standby, and make commits"
              + " wait for its checkpoints. Name the standbys instead.",
          settings);
    }
    PostgresConnection replication = PostgresConnection.openForReplication(settings);
    try {
      slot.offerFailover(replication);
      var stream = new ReplicationStream(replication, settings, from.offset());
      return new PostgresLogReader(stream, settings, catalog, () -> latest, formerNames, listener);
    } catch (SQLException | RuntimeException e) {
      replication.close();
      throw e;
    }
  }

  @Override
  public LogUpkeep upkeep() {
    return new SlotUpkeep(sql, settings);
  }

  @Override
  public Map<TableId, Long> estimatedRows() throws SQLException {
    Predicate<TableId> selected = settings.tables().matcher();
    Map<Long, TableId> names = PostgresCatalog.names(sql);
    Map<TableId, Long> rows = new HashMap<>();
    for (var estimate : sql.query(ESTIMATES, row -> Map.entry(row.getLong(1), row.getLong(2)))) {
      TableId table = names.get(estimate.getKey());
      if (table != null && selected.test(table)) {
        rows.put(table, estimate.getValue());
      }
    }
    return rows;
  }

  @Override
  public List<ForeignKey> foreignKeys(Set<TableId> tables) throws SQLException {
    Map<Long, TableId> names = PostgresCatalog.names(sql);
    List<Optional<KeyColumn>> columns =
        sql.query(
            FOREIGN_KEYS,
            row -> {
              TableId table = names.get(row.getLong(2));
              TableId parent = names.get(row.getLong(4));
              return table == null || parent == null
                  ? Optional.empty()
                  : Optional.of(
                      new KeyColumn(
                          row.getString(1), table, row.getString(3), parent, row.getString(5)));
            });
    return KeyColumn.toKeys(columns.stream().flatMap(Optional::stream).toList());
  }

  @Override
  public TableReader tableReader() {
    return new PostgresTableReader(settings, catalog);
  }

  static List<PostgresTable> own(List<SourceTable> tables) {
    return tables.stream().map(PostgresTable.class::cast).toList();
  }

  @Override
  public void close() {
    connection.close();
  }
}
