package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JDBC sink. Its proxy searches every byte that the job sends, and so the ledger too. */
final class SoakDatabase implements SoakSink {
  private static final Set<String> NO_TABLE = Set.of("42P01", "42S02");

  /** A driver may send bytes in this form. */
  private static final String HIDDEN_IN_HEX =
      HexFormat.of().formatHex(SoakTable.HIDDEN.getBytes(US_ASCII));

  private final DatabaseServer process;
  private final Database database;
  private final SoakServer server;
  private volatile boolean leaked;

  SoakDatabase(DatabaseServer process) {
    this.process = process;
    database = process.newDatabase("warehouse");
    // Changes that arrive out of order clash over this index.
    database.execute("CREATE TABLE seats (id INT PRIMARY KEY, n INT, UNIQUE (n))");
    server = SoakServer.of(process);
    server.proxy().watch(this::search);
  }

  private void search(String request) {
    if (request.contains(SoakTable.HIDDEN) || request.contains(HIDDEN_IN_HEX)) {
      leaked = true;
    }
  }

  @Override
  public String yaml() {
    String url = database.url().replace(":" + process.port(), ":" + server.proxy().port());
    return "sink: {type: jdbc, url: '%s', username: %s, password: %s}\n"
        .formatted(url, database.username(), database.password());
  }

  @Override
  public List<Map<String, String>> rows(String table) throws SQLException {
    try (Connection reader = database.connect()) {
      return QueryResult.of(reader, "SELECT * FROM " + table).rows();
    } catch (SQLException e) {
      if (NO_TABLE.contains(e.getSQLState())) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public String spelling(JDBCType type, String text) {
    return QueryResult.canonical(type, text);
  }

  @Override
  public boolean wasGivenHiddenValue() {
    return leaked;
  }

  @Override
  public SoakServer server() {
    return server;
  }

  @Override
  public boolean lose(String table) {
    database.execute("DROP TABLE IF EXISTS " + table);
    return true;
  }

  @Override
  public boolean isVerifiable() {
    return true;
  }

  @Override
  public void close() throws IOException {
    server.proxy().close();
    process.close();
  }
}
