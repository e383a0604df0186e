package dev.beamcdc.io.debezium.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads a database's log, and tells a {@link LogListener} what it finds. */
public interface LogReader extends AutoCloseable {

  /**
   * Reads on, and calls the listener on this thread. It returns straight after each {@link
   * LogListener#boundary}, and after about a megabyte of changes at the latest.
   *
   * @param waitMillis about how long to wait for the server; at least 1
   * @return false if nothing came
   */
  boolean poll(int waitMillis) throws SQLException, InterruptedException;

  /** Called often in place of {@link #poll} while the job takes no changes. */
  void keepAlive() throws SQLException;

  /** Lets the server discard the log before an offset that a finalized checkpoint holds. */
  void confirm(LogOffset checkpointed) throws SQLException;

  /**
   * Opens a view of these tables that fits the log exactly. It holds every transaction that was
   * reported so far. From now on this reader leaves out the tables' changes that the view holds,
   * and reports all others. It is called straight after a boundary, and takes a few seconds at
   * most.
   *
   * @return empty if there is no such view yet; it is then asked for again at a later boundary
   * @throws TableChangedException if a table no longer has its definition
   */
  Optional<ConsistentRead> openConsistentRead(List<SourceTable> tables) throws SQLException;

  @Override
  void close();
}
