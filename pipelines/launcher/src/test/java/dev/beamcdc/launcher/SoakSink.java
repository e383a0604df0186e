package dev.beamcdc.launcher;

import java.io.IOException;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Where a {@link Soak}'s job writes. */
interface SoakSink extends AutoCloseable {
  /** The pipeline file's block. */
  String yaml();

  /** The copy of this source table, with each value as text or null. It may not exist yet. */
  List<Map<String, String>> rows(String table) throws SQLException;

  /** The form in which a value of the source and a value of this sink are compared. */
  String spelling(JDBCType type, String text);

  /** Whether {@link SoakTable#HIDDEN} was in anything that the sink was ever sent. */
  boolean wasGivenHiddenValue();

  SoakServer server();

  /** Drops a table behind the job's back, if the job is meant to notice that. */
  default boolean lose(String table) {
    return false;
  }

  /** Whether the command {@code verify} can read this sink. */
  default boolean isVerifiable() {
    return false;
  }

  @Override
  void close() throws IOException, SQLException;
}
