package dev.beamcdc.io.debezium;

import dev.beamcdc.beam.verify.SourceTables;
import dev.beamcdc.beam.verify.UnverifiableException;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.capture.Downstream;
import dev.beamcdc.io.debezium.capture.TableChoice;
import dev.beamcdc.io.debezium.capture.TableScan;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableChangedException;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Selects the captured tables' rows for a verification. It needs no slot, and reads no log. */
record DatabaseTables(CaptureSettings settings, Downstream downstream) implements SourceTables {
  private static final int RANGE_ROWS = 100_000;

  @Override
  public boolean followsLog() {
    return settings.followsLog();
  }

  @Override
  public Connection connect() {
    try {
      SourceDatabase database = SourceDatabases.connect(settings);
      try {
        return new Reader(database);
      } catch (SQLException | RuntimeException e) {
        database.close();
        throw e;
      }
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  private interface Read {
    void run(SourceTable table) throws SQLException;
  }

  private final class Reader implements Connection {
    private final Map<TableId, SourceTable> tables = new LinkedHashMap<>();
    private final Map<TableId, TableSchema> schemas = new LinkedHashMap<>();
    private final SourceDatabase database;
    private final TableReader reader;

    Reader(SourceDatabase database) throws SQLException {
      for (SourceTable table : new TableChoice(settings, downstream).wanted(database.catalog())) {
        tables.put(table.id(), table);
        schemas.put(table.id(), table.schema());
      }
      this.database = database;
      this.reader = database.tableReader();
    }

    @Override
    public Map<TableId, TableSchema> tables() {
      return Collections.unmodifiableMap(schemas);
    }

    @Override
    public void split(TableId id, Consumer<Range> ranges) {
      with(
          id,
          table -> {
            List<String> after = List.of();
            do {
              Optional<List<String>> end =
                  table.hasKeyRanges()
                      ? reader.keyAfter(table, new KeyRange(after, List.of()), RANGE_ROWS)
                      : Optional.empty();
              ranges.accept(new Range(id, after, end.orElse(List.of())));
              after = end.orElse(List.of());
            } while (!after.isEmpty());
          });
    }

    @Override
    public void read(
        Range range, boolean atOneMoment, Consumer<ChangeBatch> rows, Consumer<String> unreadable) {
      with(
          range.table(),
          table -> {
            var scan =
                new TableScan(
                    reader,
                    table,
                    changes -> {
                      changes.batches().forEach(rows);
                      changes.rejected().forEach(letter -> unreadable.accept(letter.cause()));
                    });
            if (atOneMoment || !table.hasKeyRanges()) {
              scan.readInOnePiece();
            } else {
              scan.readInChunks(new KeyRange(range.after(), range.upTo()));
            }
          });
    }

    private void with(TableId id, Read read) {
      SourceTable table = tables.get(id);
      if (table == null) {
        throw UnverifiableException.altered();
      }
      if (!table.problems().isEmpty()) {
        throw new UnverifiableException(id + " is held back: " + table.problems().get(0).cause());
      }
      try {
        read.run(table);
      } catch (TableChangedException e) {
        throw UnverifiableException.altered();
      } catch (SQLException e) {
        throw CaptureException.of(settings, e);
      }
    }

    @Override
    public Instant now() {
      try {
        return Instant.ofEpochMilli(database.serverTime());
      } catch (SQLException e) {
        throw CaptureException.of(settings, e);
      }
    }

    @Override
    public void close() {
      reader.close();
      database.close();
    }
  }
}
