package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.error.ErrorCode;
import java.sql.SQLException;
import java.util.List;

/**
 * What a table has that could refuse a row, or act on it, because changes arrive in any order.
 *
 * @param hasUniqueIndex whether it has one besides its primary key, or an exclusion constraint
 * @param cascades whether the sink's deletes change the rows of other tables
 * @param takesBulk whether it is a PostgreSQL table without the triggers, rules and policies to
 *     which one statement for many rows would make a difference, and whose primary key refuses a
 *     second row under any role
 * @param setUp the statements that a transaction runs before it writes the table
 * @param problems why the sink cannot keep the table right, each with its remedy
 */
record TableConstraints(
    boolean hasUniqueIndex,
    Triggers triggers,
    boolean cascades,
    boolean takesBulk,
    List<String> setUp,
    List<String> problems) {

  /** What becomes of a table's triggers. */
  enum Triggers {
    NONE,
    /** They are from a dump, so they have fired at the source and must not again. */
    SKIP,
    FIRE;

    static Triggers of(
        String vendor,
        List<SourceTriggers.Trigger> found,
        LedgerTable table,
        SinkSettings.ExistingTables existing) {
      if (found.isEmpty()) {
        return NONE;
      }
      Boolean asked = existing.firesTriggers();
      boolean areCopies =
          asked != null
              ? !asked
              : table.hasDumpedTriggers()
                  || found.stream()
                      .anyMatch(it -> existing.sourceTriggers().mayInclude(vendor, it));
      return table.isAdopted() && areCopies ? SKIP : FIRE;
    }
  }

  static TableConstraints of(
      TargetConnection connection, List<String> place, LedgerTable table, SinkSettings settings)
      throws SQLException {
    return connection.dialect.constraints(connection, place, table, settings.existing());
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
