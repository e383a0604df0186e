package dev.beamcdc.io.debezium.database;

import static java.util.stream.Collectors.toSet;

import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.TableId;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One connection to a database server, for its catalog and the upkeep of its log.
 *
 * <p>It is for one thread at a time, as are the readers that it opens. Every network call has a
 * timeout of at most {@link CaptureSettings#NETWORK_TIMEOUT}. Any thread may close it or a reader,
 * which ends a call that is blocked.
 */
public interface SourceDatabase extends AutoCloseable {

  /** Opens a connection to the kind of database that the settings name. */
  interface Connector {
    SourceDatabase connect(CaptureSettings settings) throws SQLException;
  }

  /** What is wrong with the server or the user, whichever tables are captured. */
  List<Problem> problems() throws SQLException;

  /** Takes the checkpoint's {@link SourceTable#definition}s, before the catalog is first read. */
  default void recall(List<String> definitions) {}

  /** Takes the checkpoint's {@link #renames}, before the catalog is first read. */
  default void recallRenames(List<Rename> renames) {}

  /**
   * Those that the log has shown so far and that later sessions must know. It makes no network
   * call, and any thread may call it.
   */
  default List<Rename> renames() {
    return List.of();
  }

  /** Reads the catalog. It is called every few seconds, so it takes few queries for any size. */
  Catalog catalog() throws SQLException;

  /** The triggers of these tables, and perhaps of others. */
  default SourceTriggers triggers(Set<TableId> tables) throws SQLException {
    return SourceTriggers.NONE;
  }

  /** The server's time in epoch milliseconds. */
  long serverTime() throws SQLException;

  /**
   * Makes the log carry these tables' changes from now on, and stops anything that would make the
   * writes to another table fail. It waits for no lock for more than a moment.
   *
   * @return those that the log does not carry yet, because a lock was in the way
   */
  Set<TableId> follow(List<SourceTable> tables) throws SQLException;

  /** Prepares the log for a job without a checkpoint, and tells where that job starts. */
  LogOffset begin() throws SQLException;

  /**
   * Whether {@link #begin} is waiting for transactions to end. It makes no network call, and any
   * thread may call it.
   */
  default boolean waitsForTransactions() {
    return false;
  }

  /**
   * Checks that the log goes on from a checkpoint's offset.
   *
   * @throws CaptureException by {@link CaptureException#cannotResume} if changes would be missed
   */
  Resumption resume(LogOffset checkpointed) throws SQLException;

  /**
   * Those of the tables whose rows a job has sent in full, by its checkpoint of format version 1.
   *
   * @param scope in PostgreSQL each table's OID, a space and its name as SQL; in MySQL the patterns
   *     of the included and of the excluded tables
   */
  default Set<TableId> capturedByVersion1(List<String> scope, List<SourceTable> tables)
      throws SQLException {
    Predicate<TableId> followed = new TableSelection(scope.get(0), scope.get(1)).matcher();
    return tables.stream().map(SourceTable::id).filter(followed).collect(toSet());
  }

  /**
   * An offset after every transaction that has committed so far. A {@link LogReader} soon reaches
   * it, even if nothing else is written.
   */
  LogOffset markLog() throws SQLException;

  /** Reads the log from what {@link #begin} or {@link #resume} gave, on connections of its own. */
  LogReader readLog(LogOffset from, LogListener listener) throws SQLException;

  /** It uses this connection. */
  LogUpkeep upkeep();

  /** The sizes of the selected tables, as far as the server's statistics know them. */
  Map<TableId, Long> estimatedRows() throws SQLException;

  /** At least the foreign keys of these tables. */
  List<ForeignKey> foreignKeys(Set<TableId> tables) throws SQLException;

  /** A reader with a connection of its own. Any thread may call this. */
  TableReader tableReader() throws SQLException;

  @Override
  void close();
}
