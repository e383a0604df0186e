package dev.beamcdc.beam.verify;

import java.io.Serializable;

/** Reads a sink's tables back. */
public interface SinkTables extends Serializable {
  Connection connect();

  /** For one thread, as are the tables that it opens. */
  interface Connection extends AutoCloseable {
    /**
     * The table as it is now.
     *
     * @throws UnverifiableException if it is missing, or is being loaded
     */
    SinkTable open(TablePlan plan);

    @Override
    void close();
  }
}
