package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.beam.ZeroDates;
import dev.beamcdc.beam.connector.BrowsableSource;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableChangedException;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Reads tables without following the log. Nothing would correct a row that moved between two
 * chunks, so all tables are read in one transaction.
 */
public final class Snapshot {
  private static final int BATCH_ROWS = 2048;

  private Snapshot() {}

  /** It starts over after an outage. */
  public static void read(
      CaptureJob job, SourceDatabase.Connector connector, Consumer<CapturedChanges> output)
      throws InterruptedException {
    var outage = new Outage();
    while (true) {
      try (SourceDatabase database = connector.connect(job.settings())) {
        read(job, database, output);
        return;
      } catch (TableChangedException e) {
        outage.waitOut(new CaptureException(e.code(), e.getMessage()));
      } catch (SQLException e) {
        outage.waitOut(CaptureException.of(job.settings(), e));
      }
    }
  }

  private static void read(
      CaptureJob job, SourceDatabase database, Consumer<CapturedChanges> output)
      throws SQLException {
    CaptureException.refuse(job.settings(), database.problems());
    List<SourceTable> tables =
        new TableChoice(job.settings(), job.downstream()).chooseAll(database.catalog()).captured();
    long epoch = database.serverTime();
    var rows = new RowCollector();
    try (TableReader reader = database.tableReader();
        ConsistentRead view = reader.openConsistentRead(tables)) {
      for (SourceTable table : tables) {
        var stamp = new Stamp(table, view.offset(), epoch);
        rows.add(ChangeBatch.startOfLoad(table.id(), table.schema(), Stamp.startOf(epoch), epoch));
        view.read(
            table,
            (bytes, row) -> {
              stamp.add(rows, bytes, row);
              if (rows.isFull(BATCH_ROWS)) {
                emit(rows, output);
              }
            });
        rows.add(ChangeBatch.endOfLoad(table.id(), table.schema(), Stamp.startOf(epoch), epoch));
        emit(rows, output);
      }
    }
  }

  private static void emit(RowCollector rows, Consumer<CapturedChanges> output) {
    CapturedChanges changes = rows.take();
    changes.zeroDates().forEach(ZeroDates::count);
    output.accept(changes);
  }

  /** Shows a table's first rows, with the values that a job gets. Returns whether that is all. */
  public static boolean preview(
      TableReader reader, SourceTable table, int limit, BrowsableSource.Visitor visitor)
      throws SQLException {
    var stamp = new Stamp(table, new LogOffset("", "", 0, ""), 0);
    var rows = new RowCollector();
    var count = new AtomicInteger();
    reader.sample(
        table,
        limit,
        (bytes, row) -> {
          stamp.add(rows, bytes, row);
          count.incrementAndGet();
          if (rows.isFull(BATCH_ROWS)) {
            show(rows.take(), visitor);
          }
        });
    show(rows.take(), visitor);
    return count.get() < limit;
  }

  private static void show(CapturedChanges changes, BrowsableSource.Visitor visitor) {
    changes.batches().forEach(batch -> visitor.changes(batch, false));
    changes.rejected().forEach(letter -> visitor.malformed(letter.cause()));
  }
}
