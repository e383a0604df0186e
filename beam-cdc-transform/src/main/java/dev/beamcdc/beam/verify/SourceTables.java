package dev.beamcdc.beam.verify;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a source's tables, and changes nothing there. */
public interface SourceTables extends Serializable {
  /** False if a job only takes a snapshot. */
  boolean followsLog();

  Connection connect();

  /**
   * Some of a table's rows, between two of its keys in the source's own notation.
   *
   * @param after empty at the table's start
   * @param upTo empty at the table's end
   */
  record Range(TableId table, List<String> after, List<String> upTo) implements Serializable {
    public static Range allOf(TableId table) {
      return new Range(table, List.of(), List.of());
    }

    /** Hides the keys. */
    @Override
    public String toString() {
      return "a range of " + table;
    }
  }

  /** For one thread. A method throws {@link UnverifiableException} for a table it cannot read. */
  interface Connection extends AutoCloseable {
    /** The tables as they were when the connection was made. */
    Map<TableId, TableSchema> tables();

    /** Cuts a table into ranges that can be read side by side. */
    void split(TableId table, Consumer<Range> ranges);

    /**
     * Gives rows as a load does.
     *
     * @param atOneMoment whether no row may be seen twice. The range is then the whole table.
     * @param unreadable gets the reason for each row with a value that its type cannot hold
     */
    void read(
        Range range, boolean atOneMoment, Consumer<ChangeBatch> rows, Consumer<String> unreadable);

    /** By the server's clock. */
    Instant now();

    @Override
    void close();
  }
}
