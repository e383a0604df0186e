package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.beam.control.ControlledSource.Resource;
import dev.beamcdc.beam.control.ControlledSource.Use;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.CatalogConnection;
import dev.beamcdc.io.debezium.database.LogUpkeep;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Measures and removes the job's slot and publication. */
record SlotUpkeep(CatalogConnection sql, CaptureSettings settings) implements LogUpkeep {
  /** Slots' names are shared by all databases, so one of this name may be another job's. */
  private static final String IS_OURS = "database = current_database() AND plugin = 'pgoutput'";

  private static final String FROM_SLOT = " FROM pg_replication_slots WHERE slot_name = ?";

  @Override
  public OptionalLong retainedBytes(Optional<String> position) throws SQLException {
    return sql
        .query(
            "SELECT (pg_current_wal_lsn() - restart_lsn)::int8"
                + FROM_SLOT
                + " AND restart_lsn IS NOT NULL AND "
                + IS_OURS,
            row -> Math.max(0, row.getLong(1)),
            slotName())
        .stream()
        .mapToLong(Long::longValue)
        .findFirst();
  }

  @Override
  public List<Resource> resources() throws SQLException {
    return Stream.concat(slot().stream(), publication().stream()).toList();
  }

  private List<Resource> slot() throws SQLException {
    return sql.query(
        "SELECT " + IS_OURS + ", active" + FROM_SLOT,
        row ->
            new Resource(
                "the replication slot " + slotName(),
                !row.getBoolean(1) ? Use.FOREIGN : row.getBoolean(2) ? Use.ACTIVE : Use.IDLE),
        slotName());
  }

  /**
   * One that the user has named may serve other readers too. One that the job's role could not have
   * created is an administrator's work.
   */
  private List<Resource> publication() throws SQLException {
    String name = Publication.nameOf(settings);
    boolean isNamed = settings.properties().containsKey(Publication.NAME);
    return sql.query(
        "SELECT pg_get_userbyid(pubowner) = current_user"
            + " AND has_database_privilege(current_database(), 'CREATE')"
            + " FROM pg_publication WHERE pubname = ?::name",
        row ->
            new Resource(
                "the publication " + name, !isNamed && row.getBoolean(1) ? Use.IDLE : Use.FOREIGN),
        name);
  }

  /** The slot goes first: the server refuses that while a job reads it. */
  @Override
  public void removeResources() throws SQLException {
    sql.texts(
        "SELECT pg_drop_replication_slot(slot_name)" + FROM_SLOT + " AND " + IS_OURS, slotName());
    if (publication().stream().anyMatch(it -> it.use() == Use.IDLE)) {
      sql.execute(
          "DROP PUBLICATION IF EXISTS " + PostgresConnection.quote(Publication.nameOf(settings)));
    }
  }

  private String slotName() {
    return settings.get(CaptureSettings.SLOT);
  }
}
