package dev.beamcdc.io.format.debezium;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.plain.PlainTable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The old and new row of the event that was read last: typed by a schema, or still JSON. */
@Internal
public sealed interface EventRows permits RowEnvelope, PlainEvents {
  /** One of the two rows. */
  interface Image {
    /** Replaces the row with the object that the scanner is at. */
    void read(EventScanner in) throws IOException;

    void markAbsent(List<String> columns);

    void markPlaceholdersAbsent(Placeholders placeholders);

    /** Whether the row has this column, and NULL in it. */
    boolean isNull(String column);
  }

  /**
   * All of a change but its table and its rows.
   *
   * @param before NONE if the change has no old row
   * @param millis epoch milliseconds, or {@code ChangeBatch.NO_TIME}
   */
  record Change(
      Operation operation,
      BeforeImage before,
      Position position,
      long millis,
      @Nullable Provenance provenance) {}

  Image before();

  Image after();

  /** What an old row is worth if only its key may have been logged. */
  BeforeImage doubtedBefore();

  /** Adds the change with these rows, or throws having added nothing. */
  void add(PlainTable table, Change change, int bytes, BatchBuffer changes) throws IOException;
}
