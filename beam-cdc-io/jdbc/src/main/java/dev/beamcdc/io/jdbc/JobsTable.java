package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.control.KeyValueChannel;
import dev.beamcdc.types.DataType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job's rows in {@value #NAME}: its status, and each request to it. */
final class JobsTable extends KeyValueChannel {
  static final String NAME = "beam_cdc_jobs";

  private static final long serialVersionUID = 1;

  /** Nothing is retried, so this only sets how long the server may be silent: a third of it. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Endpoint endpoint;
  private final String job;
  private transient @Nullable TargetConnection open;
  private transient boolean knownToExist;

  private interface Access<T> {
    T run(TargetConnection connection) throws SQLException;
  }

  JobsTable(Endpoint endpoint, String job) {
    this.endpoint = endpoint;
    this.job = job;
  }

  @Override
  protected List<String> find(String prefix) {
    String query = "SELECT content FROM " + NAME + " WHERE job = ? AND name LIKE ?";
    return access(
        sql ->
            exists(sql) ? sql.query(query, row -> row.getString(1), job, prefix + "%") : List.of());
  }

  @Override
  protected void put(String name, String text) {
    String update = "UPDATE " + NAME + " SET content = ? WHERE job = ? AND name = ?";
    String insert = "INSERT INTO " + NAME + " (content, job, name) VALUES (?, ?, ?)";
    var unused =
        access(
            sql -> {
              createUnlessExists(sql);
              return sql.update(update, text, job, name) > 0
                  || sql.update(insert, text, job, name) > 0;
            });
  }

  @Override
  protected void delete(String name) {
    String delete = "DELETE FROM " + NAME + " WHERE job = ? AND name = ?";
    var unused = access(sql -> exists(sql) && sql.update(delete, job, name) > 0);
  }

  /** The table stays, since other jobs may be about to use it. */
  @Override
  public void clear() {
    String delete = "DELETE FROM " + NAME + " WHERE job = ?";
    var unused = access(sql -> exists(sql) && sql.update(delete, job) > 0);
  }

  private boolean exists(TargetConnection sql) throws SQLException {
    knownToExist = knownToExist || !sql.dialect.describe(sql, List.of(NAME)).isEmpty();
    return knownToExist;
  }

  private void createUnlessExists(TargetConnection sql) throws SQLException {
    if (exists(sql)) {
      return;
    }
    sql.dialect.lockTable(sql, Ledger.SET_UP);
    if (!exists(sql)) {
      sql.dialect.createTable(
          sql,
          List.of(NAME),
          "job varchar(64), name varchar(80), content %s NOT NULL, PRIMARY KEY (job, name)"
              .formatted(sql.dialect.sqlType(DataType.STRING, 0)));
    }
    sql.dialect.unlockTable(sql, Ledger.SET_UP);
  }

  private synchronized <T> T access(Access<T> access) {
    TargetConnection connection = open == null ? new TargetConnection(endpoint, TIMEOUT) : open;
    open = connection;
    try {
      return connection.attempt(() -> access.run(connection));
    } catch (TransactionException e) {
      disconnect();
      throw e;
    }
  }

  @Override
  public synchronized void disconnect() {
    knownToExist = false;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public String toString() {
    return "the table " + NAME + " in " + endpoint;
  }
}
