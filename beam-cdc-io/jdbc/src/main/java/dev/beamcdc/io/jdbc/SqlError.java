package dev.beamcdc.io.jdbc;

import static dev.beamcdc.error.ErrorCode.ACCESS_DENIED;
import static dev.beamcdc.error.ErrorCode.CONSTRAINT_VIOLATION;
import static dev.beamcdc.error.ErrorCode.DUPLICATE_KEY;
import static dev.beamcdc.error.ErrorCode.INVALID_SETTING;
import static dev.beamcdc.error.ErrorCode.INVALID_VALUE;
import static dev.beamcdc.error.ErrorCode.LOCK_CONFLICT;
import static dev.beamcdc.error.ErrorCode.NOT_FOUND;
import static dev.beamcdc.error.ErrorCode.REQUEST_REFUSED;
import static dev.beamcdc.error.ErrorCode.RESOURCES_EXHAUSTED;
import static dev.beamcdc.error.ErrorCode.SERVER_TIMEOUT;
import static dev.beamcdc.error.ErrorCode.SERVER_UNAVAILABLE;
import static dev.beamcdc.error.ErrorCode.TABLE_CHANGED;
import static dev.beamcdc.error.ErrorCode.UNUSABLE_FILE;

import com.google.common.base.Throwables;
import dev.beamcdc.error.ErrorCode;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A database's error as a code and a message. The driver's message is never passed on, since it may
 * quote a row's values.
 */
record SqlError(ErrorCode code, String message) {
  static final SqlError DUPLICATE =
      new SqlError(
          DUPLICATE_KEY,
          "another row has the same value in a unique index, or one that its collation equates");
  static final SqlError NOT_NULL =
      new SqlError(CONSTRAINT_VIOLATION, "a NOT NULL column would be NULL");
  static final SqlError LOCKED =
      new SqlError(LOCK_CONFLICT, "a deadlock, or a lock that another session holds");
  static final SqlError NO_ANSWER = new SqlError(SERVER_TIMEOUT, "the database does not answer");
  static final SqlError FULL =
      new SqlError(RESOURCES_EXHAUSTED, "the database is out of space, memory or connections");
  static final SqlError DENIED = new SqlError(ACCESS_DENIED, "the user lacks a privilege");
  static final SqlError NO_DATABASE =
      new SqlError(NOT_FOUND, "the database that the URL names does not exist");
  static final SqlError ALTERED =
      new SqlError(TABLE_CHANGED, "a table or column is gone, or was changed by someone else");
  static final SqlError IN_USE =
      new SqlError(
          REQUEST_REFUSED,
          "a view, a foreign key or another object keeps the table from following its source; drop that object, start the job again, and create it anew once the table has changed");
  static final SqlError UNTRUSTED =
      new SqlError(
          ACCESS_DENIED,
          "the server's TLS certificate has expired, or no trusted authority signed it");
  static final SqlError WRONG_HOST =
      new SqlError(ACCESS_DENIED, "the server's TLS certificate is for another host name");
  static final SqlError NO_TLS =
      new SqlError(INVALID_SETTING, "the URL asks for TLS, which the server does not offer");
  static final SqlError TLS_FILE =
      new SqlError(UNUSABLE_FILE, "a certificate or key for TLS cannot be read");

  /** By SQLSTATE, or by its class of two characters. */
  private static final Map<String, SqlError> STANDARD =
      Map.ofEntries(
          Map.entry("08", new SqlError(SERVER_UNAVAILABLE, "the database cannot be reached")),
          Map.entry("22", new SqlError(INVALID_VALUE, "a value does not suit its column's type")),
          Map.entry("22001", new SqlError(INVALID_VALUE, "a value is too long for its column")),
          Map.entry("22003", new SqlError(INVALID_VALUE, "a number is out of its column's range")),
          Map.entry("23", new SqlError(CONSTRAINT_VIOLATION, "a constraint forbids the row")),
          Map.entry("25006", new SqlError(SERVER_UNAVAILABLE, "the database is read-only")),
          Map.entry("28", new SqlError(ACCESS_DENIED, "the username or password is wrong")),
          Map.entry("40", LOCKED),
          Map.entry("44", new SqlError(CONSTRAINT_VIOLATION, "a view's check forbids the row")),
          Map.entry("45", new SqlError(CONSTRAINT_VIOLATION, "a trigger refused the row")));

  /** By the SQLSTATE: first among a database's own, then among the standard's. */
  static SqlError of(SQLException error, Map<String, SqlError> own) {
    if (Throwables.getCausalChain(error).stream()
        .anyMatch(CertificateException.class::isInstance)) {
      return UNTRUSTED;
    }
    String state = Objects.toString(error.getSQLState(), "");
    return Stream.of(state, state.substring(0, Math.min(2, state.length())))
        .flatMap(key -> Stream.of(own.get(key), STANDARD.get(key)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> new SqlError(REQUEST_REFUSED, "the database refused a statement"));
  }

  SqlError withDetail(String detail) {
    return new SqlError(code, message + " [" + detail + "]");
  }
}
