package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Longs;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.BinlogStamp;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.BinlogPositions;
import dev.beamcdc.io.format.Declarations;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.json.Member;
import dev.beamcdc.io.format.json.ScannedValue.Form;
import dev.beamcdc.io.format.plain.EventProducer;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An event's {@code source} block: its table, and its position in the database's log. */
@Internal
public final class SourceBlock {
  private static final long NONE = Long.MIN_VALUE;
  private static final Pattern SQL_SERVER_LSN =
      Pattern.compile("([0-7]\\p{XDigit}{7}):(\\p{XDigit}{8}):(\\p{XDigit}{4})");

  private String connector = "";
  private String database = "";
  private String namespace = "";
  private String schema = "";
  private String table = "";
  private String snapshot = "";
  private String sequence = "";
  private String file = "";
  private String commitLsn = "";
  private String changeLsn = "";
  private String captureType = "";
  private long lsn = NONE;
  private long pos = NONE;
  private long row;
  private long server;
  private String gtid = "";
  private long millis = ChangeBatch.NO_TIME;

  /** All that tells one table from another. */
  record TableKey(
      String connector, String database, String namespace, String schema, String table) {}

  static SourceBlock read(JsonParser in) throws IOException {
    JsonTokens.expect(in, JsonToken.START_OBJECT, "an object as source");
    SourceBlock source = new SourceBlock();
    MemberValue value = new MemberValue.InJson(in);
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      if (in.nextToken() != JsonToken.VALUE_NULL) {
        source.read(name, value);
        in.skipChildren();
      }
    }
    return source;
  }

  /** Takes a view of the scanner's latest value. */
  static SourceBlock read(EventScanner in, MemberValue latest) throws IOException {
    SourceBlock source = new SourceBlock();
    for (Member member = in.first(); !member.isEnd(); member = in.after(member)) {
      if (in.value().form() != Form.NULL) {
        source.set(member.name(), latest);
      }
    }
    return source;
  }

  /** Takes a member's value, or leaves it unread if it is of no use. */
  public void read(String name, MemberValue value) throws IOException {
    try {
      set(name, value);
    } catch (ValueException e) {
      throw new ValueException("source." + name + ": " + e.getMessage());
    }
  }

  /** Connectors give some names different types: Spanner's sequence, YugabyteDB's lsn. */
  private void set(String name, MemberValue value) throws IOException {
    switch (name) {
      case "connector" -> connector = value.name();
      case "db" -> database = value.name();
      case "keyspace", "database_id" -> namespace = value.name();
      case "schema" -> schema = value.name();
      case "table" -> table = value.name();
      case "snapshot" -> snapshot = value.isBoolean() ? String.valueOf(value.bool()) : value.name();
      case "sequence" -> sequence = value.isInteger() ? "" : value.text();
      case "file" -> file = value.name();
      case "commit_lsn" -> commitLsn = value.text();
      case "change_lsn" -> changeLsn = value.text();
      case "value_capture_type" -> captureType = value.text();
      case "lsn" -> lsn = value.isText() ? NONE : value.int64();
      case "gtid" -> gtid = value.text();
      case "server_id" -> server = value.isText() ? 0 : value.int64();
      case "pos" -> pos = value.int64();
      case "row", "event_serial_no" -> row = value.int64();
      case "ts_ms" -> millis = value.int64();
      default -> {}
    }
  }

  static ValueException mongoDbError() {
    return new ValueException("MongoDB's events hold documents, not rows, and cannot be read");
  }

  /** Refuses the events in which a NULL may stand for a value that did not change. */
  void checkRowsAreWhole(Operation operation) {
    if (connector.startsWith("cassandra")
        || connector.equals("dse")
        || connector.equals("scylla")) {
      throw new ValueException("Cassandra's events hold cells, not rows, and cannot be read");
    }
    if (operation == Operation.UPDATE && captureType.endsWith("NEW_VALUES")) {
      throw new ValueException(
          "Spanner's update holds only the changed columns;"
              + " give the change stream value_capture_type = 'NEW_ROW'");
    }
  }

  /** Flink SQL's events name no table, so they belong to the one that is declared. */
  TableId table(Declarations declarations) {
    if (table.isEmpty()) {
      TableId only = connector.isEmpty() ? declarations.onlyTable() : null;
      if (only == null) {
        throw new ValueException(
            "the event names no table in source.table, and schemas does not declare just one");
      }
      return only;
    }
    List<String> parts = new ArrayList<>(3);
    if (!database.isEmpty() || !namespace.isEmpty()) {
      parts.add(namespace.isEmpty() ? database : namespace);
    }
    if (!schema.isEmpty()) {
      parts.add(schema);
    }
    parts.add(table);
    return new TableId(parts);
  }

  TableKey tableKey() {
    return new TableKey(connector, database, namespace, schema, table);
  }

  long millis() {
    return millis;
  }

  boolean isPostgres() {
    return connector.equals("postgresql") || lsn != NONE;
  }

  boolean isBinlog() {
    return !file.isEmpty();
  }

  boolean isSnapshot() {
    return !snapshot.isEmpty() && !snapshot.equals("false");
  }

  /** Whether it names this table in any letter case, as a statement may. */
  boolean names(List<String> parts) {
    return table.equalsIgnoreCase(parts.get(parts.size() - 1))
        && (parts.size() == 1 || database.equalsIgnoreCase(parts.get(0)));
  }

  EventProducer producer() {
    return switch (connector) {
      case "mysql", "mariadb", "vitess" -> EventProducer.DEBEZIUM_MYSQL;
      case "sqlserver" -> EventProducer.DEBEZIUM_SQL_SERVER;
      case "oracle" -> EventProducer.DEBEZIUM_ORACLE;
      default -> EventProducer.DEBEZIUM;
    };
  }

  /** A binlog holds every value, so there the placeholder's text is an ordinary value. */
  boolean mayHavePlaceholders() {
    return !isMysql();
  }

  private boolean isMysql() {
    return connector.equals("mysql") || connector.equals("mariadb");
  }

  /** Where a PostgreSQL snapshot was taken, if this is its last row. */
  Declarations.@Nullable Entry snapshotEnd(Origin origin) {
    if (!snapshot.equals("last") || !isPostgres() || database.isEmpty()) {
      return null;
    }
    Position position = position(true, origin, Declarations.NONE);
    return position.phase() == Position.Phase.SNAPSHOT
        ? Declarations.Entry.snapshotEnd(database, position)
        : null;
  }

  /**
   * The event's position.
   *
   * @param read whether its operation says that a snapshot read it
   */
  Position position(boolean read, Origin origin, Declarations declarations) {
    return position(read, new RowEvent(), origin, declarations);
  }

  /** The position of an event, whose envelope helps to order those of a binlog. */
  Position position(boolean read, RowEvent event, Origin origin, Declarations declarations) {
    if (snapshot.equalsIgnoreCase("incremental")) {
      return Position.unknown(origin);
    }
    boolean inSnapshot = read || isSnapshot();
    if (isPostgres()) {
      return inWal(inSnapshot, origin, declarations);
    }
    if (connector.equals("sqlserver")) {
      return inSqlServerLog(origin);
    }
    if (file.isEmpty() || pos == NONE) {
      return Position.unknown(origin);
    }
    BinlogStamp stamp =
        inSnapshot
            ? BinlogPositions.snapshotStamp(millis)
            : BinlogPositions.stamp(server, millis, gtid, row, event.totalOrder)
                .sentAt(event.sentNanos);
    return BinlogPositions.position(file, pos, stamp, origin);
  }

  /**
   * Packs two LSNs of 80 bits and a serial number, in that order. A snapshot has only the first.
   */
  private Position inSqlServerLog(Origin origin) {
    Matcher commit = SQL_SERVER_LSN.matcher(commitLsn);
    Matcher change = SQL_SERVER_LSN.matcher(changeLsn.isEmpty() ? commitLsn : changeLsn);
    if (!commit.matches() || !change.matches()) {
      return Position.unknown(origin);
    }
    long block = hex(change, 2);
    return Position.log(
        hex(commit, 1) << 32 | hex(commit, 2),
        hex(commit, 3) << 47 | hex(change, 1) << 16 | block >> 16,
        (block & 0xFFFF) << 32 | hex(change, 3) << 16 | (row & 0xFFFF),
        origin);
  }

  private static long hex(Matcher lsn, int part) {
    return Long.parseLong(lsn.group(part), 16);
  }

  private Position inWal(boolean inSnapshot, Origin origin, Declarations declarations) {
    if (sequence.isEmpty() && lsn == NONE) {
      return Position.unknown(origin);
    }
    long lastCommit = 0;
    long own = lsn;
    if (!sequence.isEmpty()) {
      int comma = sequence.indexOf(',');
      if (comma < 0 || !sequence.startsWith("[") || !sequence.endsWith("]")) {
        throw new ValueException("source.sequence: expected an array of two numbers");
      }
      lastCommit = sequenceNumber(1, comma);
      own = sequenceNumber(comma + 1, sequence.length() - 1);
    }
    if (!inSnapshot) {
      // The first number is the previous commit's LSN, or null before the first commit. After a
      // restart at that stage, the connector reports the LSN of its last event instead of null. The
      // greater of the two numbers is the same either way. It also follows commit order, since an
      // event's LSN is below that of every later commit.
      return Position.log(Math.max(lastCommit, own), own, 0, origin);
    }
    if (lastCommit != 0) {
      // A repeated snapshot is ordered before every transaction after that commit, even one that
      // wrote before the snapshot's own LSN.
      return Position.log(lastCommit, 0, 0, origin);
    }
    return declarations.hasSnapshotBefore(database, own)
        ? Position.log(own, 0, 0, origin)
        : Position.snapshot(0, own, 0, origin);
  }

  private long sequenceNumber(int start, int end) {
    long usual = quotedNumber(start, end);
    if (usual >= 0) {
      return usual;
    }
    String text = sequence.substring(start, end).strip();
    if (text.equals("null")) {
      return 0;
    }
    boolean quoted = text.length() > 2 && text.startsWith("\"") && text.endsWith("\"");
    Long number = Longs.tryParse(quoted ? text.substring(1, text.length() - 1) : text);
    if (number == null) {
      throw new ValueException("source.sequence holds no valid log position");
    }
    return number;
  }

  /** Reads a few digits in quotes without copying them. It gives -1 for anything else. */
  private long quotedNumber(int start, int end) {
    int digits = end - start - 2;
    if (digits < 1
        || digits > Decimals.LONG_DIGITS
        || sequence.charAt(start) != '"'
        || sequence.charAt(end - 1) != '"') {
      return -1;
    }
    long number = 0;
    for (int i = start + 1; i < end - 1; i++) {
      int digit = sequence.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return number;
  }
}
