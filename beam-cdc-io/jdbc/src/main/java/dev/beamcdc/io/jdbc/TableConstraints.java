package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.error.ErrorCode;
import java.sql.SQLException;
import java.util.List;

/**
 * What a table has that could refuse a row, or act on it, because changes arrive in any order.
 *
 * @param hasUniqueIndex whether it has one besides its primary key, or an exclusion constraint
 * @param setUp the statements that a transaction runs before it writes the table
 * @param problems why the sink cannot keep the table right, each with its remedy
 */
record TableConstraints(
    boolean hasUniqueIndex, boolean skipsTriggers, List<String> setUp, List<String> problems) {
  /** What becomes of a table's triggers. */
  enum Triggers {
    /** The table may be from a dump, so they have fired at the source and must not again. */
    SKIP,
    /** The user has asked for them. */
    FIRE,
    /**
     * They were added to a table of the sink's, so they are the user's own, and nothing is refused.
     */
    OWN;

    static Triggers of(boolean isAdopted, SinkSettings settings) {
      return !isAdopted ? OWN : settings.firesTriggers() ? FIRE : SKIP;
    }
  }

  static TableConstraints of(
      TargetConnection connection, List<String> place, LedgerTable table, SinkSettings settings)
      throws SQLException {
    return connection.dialect.constraints(
        connection, place, Triggers.of(table.isAdopted(), settings));
  }

  /** Prepares the current transaction for writing the table. */
  void prepare(TargetConnection connection) throws SQLException {
    if (!problems.isEmpty()) {
      throw new TransactionException(
          new SqlError(ErrorCode.SINK_NOT_READY, String.join("; ", problems)));
    }
    for (String statement : setUp) {
      connection.execute(statement);
    }
  }
}
