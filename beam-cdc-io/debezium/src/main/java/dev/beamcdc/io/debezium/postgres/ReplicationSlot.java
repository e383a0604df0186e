package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.beamcdc.error.Backoff;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.CatalogConnection;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.Startup;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.postgresql.replication.LogSequenceNumber;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job's replication slot, which keeps the log from its last checkpoint on. */
final class ReplicationSlot {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicationSlot.class);
  private static final String FROM_SLOT = " FROM pg_replication_slots WHERE slot_name = ?";
  private static final String FAILOVER = "slot.failover";
  private static final Backoff PAUSES =
      Backoff.exponential(Duration.ofMillis(10), Duration.ofSeconds(1));

  /** About two seconds. */
  private static final int QUIET_TRIES = 8;

  private final PostgresConnection connection;
  private final CatalogConnection sql;
  private final CaptureSettings settings;
  private final String name;
  private volatile boolean blocked;

  ReplicationSlot(PostgresConnection connection, CaptureSettings settings) {
    this.connection = connection;
    this.sql = connection.sql;
    this.settings = settings;
    this.name = settings.get(CaptureSettings.SLOT);
  }

  /**
   * An offset's {@code gtids} hold the server's timeline, which changes when a standby takes over.
   */
  static LogOffset offset(CaptureSettings settings, long lsn, String timeline) {
    String log =
        "the slot %s of the database %s"
            .formatted(settings.get(CaptureSettings.SLOT), settings.tables().database());
    return new LogOffset(log, "", lsn, timeline);
  }

  boolean exists() throws SQLException {
    return sql.isTrue("count(*) > 0" + FROM_SLOT, name);
  }

  /** Whether its creation waits for a transaction. */
  boolean isBlocked() {
    return blocked;
  }

  private boolean has(String condition) throws SQLException {
    return sql.isTrue("bool_or(" + condition + ")" + FROM_SLOT, name);
  }

  List<Problem> problems(Publication publication) throws SQLException {
    if (exists()) {
      return publication.exists() && has("database = current_database() AND plugin = 'pgoutput'")
          ? List.of()
          : List.of(
              new Problem(
                  ("the slot %s was made for something else, so choose another slot.name, name its"
                          + " publication in debezium.publication.name, or drop it")
                      .formatted(name),
                  "SELECT pg_drop_replication_slot(" + PostgresConnection.literal(name) + ");"));
    }
    if (settings.startup().point() == Startup.Point.COMMITTED) {
      return List.of(
          new Problem("there is no slot " + name + " whose offset the job could start at", ""));
    }
    int slots = Integer.parseInt(sql.text("SHOW max_replication_slots"));
    return sql.isTrue("count(*) < ? FROM pg_replication_slots", slots)
        ? List.of()
        : List.of(
            new Problem(
                "all replication slots are taken",
                "ALTER SYSTEM SET max_replication_slots = %s; -- then restart the server"
                    .formatted(slots + 1)));
  }

  /** A job that reads the tables has no use for an old slot's log. Any other starts with it. */
  LogOffset begin() throws SQLException, InterruptedException {
    // A job that was killed can leave a slot that is still being created.
    if (has("confirmed_flush_lsn IS NULL")) {
      awaitCreation(CompletableFuture.completedFuture(null));
    } else if (settings.takesSnapshot()) {
      sql.texts("SELECT pg_drop_replication_slot(slot_name)" + FROM_SLOT, name);
    }
    if (!exists()) {
      create();
    }
    requireLog();
    return offset(settings, confirmed(), "");
  }

  /**
   * The server waits for all running transactions, which may take hours. So the command has a
   * connection without a time limit, and this one watches it.
   */
  private void create() throws SQLException, InterruptedException {
    try (PostgresConnection creator = PostgresConnection.open(settings)) {
      creator.sql.execute("SET statement_timeout = 0");
      creator.sql.connection().setNetworkTimeout(Runnable::run, 0);
      var creation =
          new FutureTask<>(
              () ->
                  creator.sql.texts(
                      "SELECT pg_create_logical_replication_slot(?, 'pgoutput')", name));
      var thread = new Thread(creation, "beam-cdc-slot");
      thread.setDaemon(true);
      thread.start();
      try {
        awaitCreation(creation);
      } finally {
        if (!creation.isDone()) {
          creator.driver().cancelQuery();
        }
      }
    }
  }

  /** Waits until the slot is finished, or until the command fails or its process is gone. */
  private void awaitCreation(Future<?> command) throws SQLException, InterruptedException {
    String reported = "";
    Instant seenAt = Instant.now();
    for (int tries = 1; !command.isDone() || has("confirmed_flush_lsn IS NULL"); tries++) {
      Thread.sleep(PAUSES.pauseAfter(tries).toMillis());
      String blockers =
          String.join(
              ", ", sql.texts("SELECT unnest(pg_blocking_pids(active_pid))" + FROM_SLOT, name));
      blocked = !blockers.isEmpty();
      if (tries > QUIET_TRIES && !blockers.isEmpty() && !blockers.equals(reported)) {
        LOG.warn(
            "Creating the slot {} waits for the transaction of process {} to end.", name, blockers);
        reported = blockers;
      }
      if (has("active")) {
        seenAt = Instant.now();
      } else if (Instant.now().isAfter(seenAt.plus(CaptureSettings.NETWORK_TIMEOUT))) {
        throw new SQLException(new SocketTimeoutException("the server does not create the slot"));
      }
    }
    blocked = false;
    try {
      command.get();
    } catch (ExecutionException e) {
      Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), SQLException.class);
      throw new IllegalStateException(e);
    }
  }

  /** The server would silently start at the slot's own offset, if that is past the checkpoint. */
  Resumption resume(LogOffset checkpointed) throws SQLException {
    String log = offset(settings, 0, "").log();
    if (!checkpointed.log().equals(log)) {
      throw CaptureException.cannotResume(
          settings, "the checkpoint is of " + checkpointed.log() + ", and not of " + log);
    }
    if (!exists()) {
      throw CaptureException.cannotResume(settings, "the slot " + name + " is gone");
    }
    requireLog();
    if (has("confirmed_flush_lsn IS NULL") || confirmed() > checkpointed.offset()) {
      throw CaptureException.cannotResume(
          settings, "the slot " + name + " has moved past the checkpoint");
    }
    if (!checkpointed.gtids().isEmpty()) {
      try (PostgresConnection replication = PostgresConnection.openForReplication(settings)) {
        String timeline = timeline(replication);
        if (!timeline.equals(checkpointed.gtids())) {
          return afterFailover(replication, checkpointed, timeline);
        }
      }
    }
    if (connection.lsn("pg_current_wal_lsn()") < checkpointed.offset()) {
      throw CaptureException.cannotResume(settings, "the server's log ends before the checkpoint");
    }
    return new Resumption(checkpointed, Resumption.Continuity.SAME_LOG);
  }

  /**
   * Each line of a timeline's history has an earlier timeline, and the LSN at which it was left.
   */
  private Resumption afterFailover(
      PostgresConnection replication, LogOffset checkpointed, String timeline) throws SQLException {
    String history =
        timeline.equals("1")
            ? ""
            : replication
                .sql
                .query("TIMELINE_HISTORY " + timeline, row -> new String(row.getBytes(2), UTF_8))
                .get(0);
    long fork =
        history
            .lines()
            .map(Splitter.on('\t')::splitToList)
            .filter(fields -> fields.get(0).equals(checkpointed.gtids()))
            .map(fields -> LogSequenceNumber.valueOf(fields.get(1)).asLong())
            .findFirst()
            .orElseThrow(
                () ->
                    CaptureException.cannotResume(
                        settings, "the server's log does not continue the checkpoint's"));
    return fork >= checkpointed.offset()
        ? new Resumption(
            offset(settings, checkpointed.offset(), timeline), Resumption.Continuity.FAILED_OVER)
        : new Resumption(
            offset(settings, confirmed(), timeline), Resumption.Continuity.LOST_TRANSACTIONS);
  }

  static String timeline(PostgresConnection replication) throws SQLException {
    return replication.sql.query("IDENTIFY_SYSTEM", row -> row.getString("timeline")).get(0);
  }

  /** Has standbys keep a copy of the slot, if the user asks for that. */
  void offerFailover(PostgresConnection replication) throws SQLException {
    if (!Boolean.parseBoolean(settings.get(FAILOVER))) {
      return;
    }
    if (connection.version < 17) {
      LOG.warn("{} has no effect before PostgreSQL 17.", FAILOVER);
    } else if (!has("failover")) {
      replication.sql.execute(
          "ALTER_REPLICATION_SLOT " + PostgresConnection.quote(name) + " (FAILOVER true)");
    }
  }

  private void requireLog() throws SQLException {
    if (has("wal_status = 'lost'")) {
      throw CaptureException.cannotResume(settings, "the server discarded the log of slot " + name);
    }
  }

  private long confirmed() throws SQLException {
    return Long.parseLong(sql.text("SELECT confirmed_flush_lsn - '0/0'" + FROM_SLOT, name));
  }
}
