package dev.beamcdc.io.debezium.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.Drift;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableChangedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the followed tables in line with a catalog, and starts and ends their loads. It acts when
 * the log has been read past the moment of that catalog, so no change from before the DDL that it
 * shows can overwrite a row that is read afterwards.
 */
final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

  /** A sink must still remember the deletes that came after a stamp. */
  private static final Duration OLDEST_STAMP = Duration.ofHours(1);

  private static final int MOST_TABLES_IN_ONE_READ = 64;

  /** A sink that holds changes until a checkpoint keeps a copy of each marker for every shard. */
  private static final int MOST_HELD_MARKERS = 500;

  private final FollowedTables tables;
  private final RowCollector out;
  private final TableLoader loader;
  private final boolean loads;
  private final boolean passesSchemaChanges;
  private Set<TableId> held;
  private int failedReads;

  Reconciler(FollowedTables tables, RowCollector out, TableLoader loader, Set<TableId> held) {
    this.held = held;
    this.tables = tables;
    this.out = out;
    this.loader = loader;
    this.loads = tables.job.settings().takesSnapshot();
    this.passesSchemaChanges = tables.job.tuning().passesSchemaChanges();
  }

  /** Returns false if a streaming table may need a reload that only the next catalog can show. */
  boolean reconcile(CatalogWatch.Inspection inspection, LogOffset reached, LogReader log)
      throws SQLException {
    tables.all().forEach(FollowedTable::caughtUp);
    removeUncaptured(inspection, reached);
    List<SourceTable> current = new ArrayList<>();
    boolean complete = true;
    for (SourceTable source : inspection.choice().captured()) {
      FollowedTable table = tables.get(source.id());
      if (table == null) {
        table = tables.addNew(source.id());
        if (held.contains(table.id)) {
          table.reload(FollowedTable.HELD);
        }
      }
      if (!table.wasTouchedAfter(inspection.tick())) {
        compare(table, source, reached);
        if (!table.exposes(source.schema()) && !inspection.unpublished().contains(source.id())) {
          current.add(source);
        }
      } else if (table.phase() instanceof Phase.Streaming) {
        complete = false;
      }
    }
    if (loads) {
      // Without loads all tables stay in one epoch, in which a replay has the same positions.
      tables.epochs.advance();
      List<SourceTable> inOnePiece = new ArrayList<>();
      int most = out.size() + (tables.job.sinkForgets() ? MOST_HELD_MARKERS : current.size());
      for (int i = 0; i < current.size() && out.size() < most; i++) {
        step(current.get(i), reached, inOnePiece);
      }
      startConsistentRead(inOnePiece, reached, log);
    }
    held = inspection.choice().held().keySet();
    return complete;
  }

  private void removeUncaptured(CatalogWatch.Inspection inspection, LogOffset reached) {
    Set<TableId> captured =
        inspection.choice().captured().stream().map(SourceTable::id).collect(toSet());
    for (FollowedTable table : List.copyOf(tables.all())) {
      if (!captured.contains(table.id) && !table.wasTouchedAfter(inspection.tick())) {
        if (inspection.choice().isHeldByRules(table.id) && table.suspendIfHiding()) {
          continue;
        }
        if (!inspection.choice().existing().contains(table.id) && !table.definition().isEmpty()) {
          LOG.warn("The table {} was dropped or renamed.", table.id);
          // A table that is back by now is loaded anew, which only a job that loads can do.
          if (loads && passesSchemaChanges) {
            out.add(
                ChangeBatch.statement(
                    table.id, Operation.DROP, position(table, reached), tables.epochs.now()));
          }
        }
        tables.remove(table.id);
      }
    }
  }

  private void compare(FollowedTable table, SourceTable source, LogOffset reached) {
    String earlier = table.definition();
    if (earlier.equals(source.definition()) && !table.hasRegained(source.schema())) {
      return;
    }
    table.define(source.definition());
    Drift drift =
        earlier.isEmpty() || earlier.equals(source.definition())
            ? Drift.NONE
            : source.driftSince(earlier);
    long time = tables.epochs.now();
    if (!drift.columns().isEmpty() && loads && passesSchemaChanges) {
      out.add(ChangeBatch.alter(table.id, drift.columns(), position(table, reached), time));
    }
    table.renamed(drift.columns().renamed());
    if (drift.reload() != null) {
      table.rewritten(drift.reload(), source.schema());
    }
    List<String> columns = table.progress().columns();
    if (table.takeIn(source.schema())
        && !earlier.isEmpty()
        && !(table.phase() instanceof Phase.Due)
        && !columns.equals(source.schema().columnNames())) {
      out.add(ChangeBatch.columns(table.id, source.schema(), position(table, reached), time));
    }
  }

  private static Position position(FollowedTable table, LogOffset reached) {
    return reached.logPosition().inEpoch(table.epoch());
  }

  private void step(SourceTable source, LogOffset reached, List<SourceTable> inOnePiece) {
    FollowedTable table = requireNonNull(tables.get(source.id()));
    if (table.phase() instanceof Phase.Loading load) {
      Stamp stamp = table.stamp();
      if (load.remaining().isEmpty()) {
        if (tables.checkpoints.cover(table.id)) {
          out.add(table.endLoad(source));
        }
      } else if (load.inOnePiece() || table.loadsInOnePiece(source)) {
        if (stamp == null) {
          table.restartLoad("it was altered while it was being read");
        }
      } else if (stamp == null || stamp.age().compareTo(OLDEST_STAMP) > 0) {
        table.restamp(source, reached);
        loader.readChunks(table);
      }
    } else if (table.phase() instanceof Phase.Due
        && tables.checkpoints.cover(table.id)
        && table.pacing.allowsLoad()) {
      if (table.loadsInOnePiece(source)) {
        inOnePiece.add(source);
      } else {
        start(table, source, reached, false);
        loader.readChunks(table);
      }
    }
  }

  private void start(FollowedTable table, SourceTable source, LogOffset stamp, boolean inOnePiece) {
    if (table.isSuspended() && tables.job.sinkForgets()) {
      // After a crash its changes would be left out again, deletes of keys that were sent too.
      tables.checkpoints.pauseLog();
    }
    if (table.phase() instanceof Phase.Due due
        && (due.reason().equals(FollowedTable.NEW) || due.reason().equals(FollowedTable.HELD))) {
      LOG.warn("Reading the table {}, because {}.", table.id, due.reason());
    }
    out.add(table.startLoad(source, stamp, inOnePiece));
  }

  private void startConsistentRead(List<SourceTable> due, LogOffset reached, LogReader log)
      throws SQLException {
    if (due.isEmpty() || loader.hasConsistentRead()) {
      return;
    }
    // One table that stays locked must not keep the others waiting, so failures single them out.
    List<SourceTable> group =
        failedReads > 1
            ? List.of(due.get(failedReads % due.size()))
            : due.subList(0, Math.min(due.size(), MOST_TABLES_IN_ONE_READ));
    Optional<ConsistentRead> read;
    try {
      read = log.openConsistentRead(group);
    } catch (TableChangedException e) {
      failedReads++;
      return;
    }
    if (read.isEmpty()) {
      return;
    }
    failedReads = 0;
    List<FollowedTable> started = new ArrayList<>();
    for (SourceTable source : group) {
      FollowedTable table = requireNonNull(tables.get(source.id()));
      start(table, source, reached, true);
      started.add(table);
    }
    loader.readInOnePiece(read.get(), started);
  }
}
