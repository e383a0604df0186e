package dev.beamcdc.io.jdbc;

import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes many records of {@value Ledger#KEYS} at a time. A row has the columns that
 * {@link Ledger#INSERT_ENTRIES} names.
 */
sealed interface EntryStatements {
  /** Reads the entries of these ids, with a query that has this ending. */
  void read(List<byte[]> ids, String ending, TargetConnection.RowReader<?> reader)
      throws SQLException;

  void insert(List<@Nullable Object[]> rows) throws SQLException;

  /** For entries that exist and are locked. */
  void update(List<@Nullable Object[]> rows) throws SQLException;

  void delete(List<byte[]> ids) throws SQLException;

  /** JDBC's batches, which any database takes. */
  record Batches(TargetConnection connection) implements EntryStatements {
    @Override
    public void read(List<byte[]> ids, String ending, TargetConnection.RowReader<?> reader)
        throws SQLException {
      for (List<byte[]> some : Lists.partition(ids, Ledger.KEYS_PER_QUERY)) {
        String among = String.join(",", Collections.nCopies(some.size(), "?"));
        connection.forEach(
            Ledger.SELECT_ENTRIES + "entry_id IN (" + among + ")" + ending, reader, some.toArray());
      }
    }

    @Override
    public void insert(List<@Nullable Object[]> rows) throws SQLException {
      connection.batch(Ledger.INSERT_ENTRIES + "VALUES (?, ?, ?)", rows);
    }

    @Override
    public void update(List<@Nullable Object[]> rows) throws SQLException {
      connection.batch(
          "UPDATE " + Ledger.KEYS + " SET deleted_at = ?, state = ? WHERE entry_id = ?", rows);
    }

    @Override
    public void delete(List<byte[]> ids) throws SQLException {
      connection.batch(
          "DELETE FROM " + Ledger.KEYS + " WHERE entry_id = ?",
          ids.stream().map(id -> new Object[] {id}).toList());
    }
  }

  /** PostgreSQL's single statements, with an array for each column. */
  record WithArrays(TargetConnection connection) implements EntryStatements {
    @Override
    public void read(List<byte[]> ids, String ending, TargetConnection.RowReader<?> reader)
        throws SQLException {
      connection.forEach(
          Ledger.SELECT_ENTRIES + "entry_id = ANY (?::bytea[])" + ending,
          reader,
          (Object) ids.toArray(byte[][]::new));
    }

    @Override
    public void insert(List<@Nullable Object[]> rows) throws SQLException {
      insert(rows, "");
    }

    /** An UPDATE would be a join, which the planner may answer by reading the whole ledger. */
    @Override
    public void update(List<@Nullable Object[]> rows) throws SQLException {
      insert(
          rows,
          " ON CONFLICT (entry_id) DO UPDATE SET deleted_at = excluded.deleted_at, state = excluded.state");
    }

    private void insert(List<@Nullable Object[]> rows, String ending) throws SQLException {
      if (rows.isEmpty()) {
        return;
      }
      @Nullable Object[][] columns = {
        new Long[rows.size()], new byte[rows.size()][], new byte[rows.size()][]
      };
      for (int row = 0; row < rows.size(); row++) {
        @Nullable Object[] values = rows.get(row);
        for (int i = 0; i < columns.length; i++) {
          columns[i][row] = values[i];
        }
      }
      connection.update(
          Ledger.INSERT_ENTRIES
              + "SELECT unnest(?::bigint[]), unnest(?::bytea[]), unnest(?::bytea[])"
              + ending,
          columns[0],
          columns[1],
          columns[2]);
    }

    @Override
    public void delete(List<byte[]> ids) throws SQLException {
      if (!ids.isEmpty()) {
        connection.update(
            "DELETE FROM " + Ledger.KEYS + " WHERE entry_id = ANY (?::bytea[])",
            (Object) ids.toArray(byte[][]::new));
      }
    }
  }
}
