package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a table's rows as a load does, but for no job, and so at no place in the log. */
public final class TableScan {
  private static final int BATCH_ROWS = 2048;

  private final TableReader reader;
  private final Stamp stamp;
  private final Consumer<CapturedChanges> output;
  private final RowCollector rows = new RowCollector();

  public TableScan(TableReader reader, SourceTable table, Consumer<CapturedChanges> output) {
    this.reader = reader;
    this.stamp = new Stamp(table, new LogOffset("", "", 0, ""), 0);
    this.output = output;
  }

  /** No transaction is open while the output is at work. */
  public void readInChunks(KeyRange range) throws SQLException {
    Optional<KeyRange> rest = Optional.of(range);
    while (rest.isPresent()) {
      rest =
          reader
              .read(
                  stamp.table,
                  rest.get(),
                  TableLoader.CHUNK_BYTES,
                  (bytes, row) -> stamp.add(rows, bytes, row))
              .map(last -> new KeyRange(last, range.upTo()));
      output.accept(rows.take());
    }
  }

  public void readInOnePiece() throws SQLException {
    try (ConsistentRead view = reader.openConsistentRead(List.of(stamp.table))) {
      view.read(
          stamp.table,
          (bytes, row) -> {
            stamp.add(rows, bytes, row);
            if (rows.isFull(BATCH_ROWS)) {
              output.accept(rows.take());
            }
          });
    }
    output.accept(rows.take());
  }
}
