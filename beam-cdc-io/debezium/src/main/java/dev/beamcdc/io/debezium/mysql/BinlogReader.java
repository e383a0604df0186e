package dev.beamcdc.io.debezium.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.LogListener;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableChangedException;
import dev.beamcdc.io.debezium.mysql.PreparedTransactions.Prepared;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the binlog, and follows where its transactions begin and end. */
final class BinlogReader implements LogReader {
  private static final int BYTES_PER_POLL = 1 << 20;
  private static final Pattern CONTROL =
      Pattern.compile(
          "(BEGIN|COMMIT|ROLLBACK)|(SAVEPOINT|ROLLBACK TO|XA (?:START|END|COMMIT|ROLLBACK)) (.*)",
          Pattern.DOTALL);

  private enum State {
    BETWEEN_TRANSACTIONS,
    /** After a GTID. Unless BEGIN follows, the next statement is the whole transaction. */
    ONE_STATEMENT,
    IN_TRANSACTION
  }

  private final Source source;
  private final Session session;
  private final LogListener listener;
  private final String logName;
  private final LogOffset from;
  private final Charsets charsets;
  private final Reports reports;
  private final MappedTables tables;
  private final Cascades cascades;
  private final RowChanges rows;
  private final StatementChanges statements;
  private final PreparedTransactions prepared = new PreparedTransactions();
  private final BinlogStream stream;

  /** Null if the server has none, or has logged a transaction without one. */
  private @Nullable Gtids gtids;

  private LogOffset reached;
  private State state = State.BETWEEN_TRANSACTIONS;

  /** Whether the events lie before the offset that was asked for. */
  private boolean early;

  /** Whether another server has sent the current transaction before. */
  private boolean repeated;

  private @Nullable CompressedTransaction compressed;

  /** The events of an XA transaction that is being committed. */
  private Deque<BinlogEvent> committed = new ArrayDeque<>();

  /** It closes the session, which serves for looking things up. */
  BinlogReader(Source source, Session session, LogOffset from, LogListener listener)
      throws SQLException {
    this.source = source;
    this.session = session;
    this.listener = listener;
    this.logName = source.server().log();
    this.from = from;
    this.reached = from;
    this.charsets = new Charsets(session);
    this.reports = new Reports(listener, from);
    this.tables = new MappedTables(source, session, charsets);
    this.cascades = new Cascades(source, session, reports, tables);
    this.rows = new RowChanges(reports, tables, cascades);
    this.statements = new StatementChanges(source, session, reports, tables, cascades);

    // The file's first part tells the GTIDs of an offset that has none.
    Server server = source.server();
    boolean collectsGtids = server.hasGtids() && from.gtids().isEmpty();
    if (server.hasGtids()) {
      String known =
          collectsGtids ? new BinlogFiles(session).gtidsBefore(from.file()) : from.gtids();
      gtids = Gtids.parse(server, known);
    }
    early = collectsGtids || from.offset() > BinlogStream.LAST_ADDRESSABLE;
    String serverId = source.settings().get(CaptureSettings.SERVER_ID);
    this.stream =
        new BinlogStream(
            source,
            from.file(),
            early ? BinlogFiles.FIRST_OFFSET : from.offset(),
            serverId.isEmpty() ? BinlogStream.anyServerId() : Long.parseLong(serverId));
  }

  @Override
  public boolean poll(int waitMillis) throws SQLException, InterruptedException {
    for (long bytes = 0; bytes < BYTES_PER_POLL; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      BinlogEvent event = nextInner();
      if (event != null) {
        reports.moveInside(event);
      } else if ((event = stream.next(waitMillis)) != null) {
        reports.moveTo(stream);
      } else {
        return bytes > 0;
      }
      bytes += event.size();
      if (readsPast(event)) {
        continue;
      }
      try {
        handle(event);
      } catch (UndecodableException e) {
        reports.unloggedInAnyTable(e.reason());
      }
      if (state == State.BETWEEN_TRANSACTIONS) {
        boundary();
        break;
      }
    }
    return true;
  }

  /** The next event of a committed XA transaction or of a compressed one, if there is any. */
  private @Nullable BinlogEvent nextInner() {
    if (!committed.isEmpty() || compressed == null) {
      return committed.poll();
    }
    BinlogEvent event = null;
    try {
      event = compressed.next();
    } catch (UndecodableException e) {
      reports.unloggedInAnyTable(e.reason());
    }
    if (event == null) {
      closeCompressed();
    }
    return event;
  }

  /** Whether the event comes before the start, and matters only for its GTID. */
  private boolean readsPast(BinlogEvent event) {
    early &= stream.file().equals(from.file()) && stream.start() < from.offset();
    if (early && event.type() == BinlogEvent.Type.GTID && from.gtids().isEmpty()) {
      isNew(GtidEvent.parse(event));
    }
    return early;
  }

  private void handle(BinlogEvent event) throws SQLException {
    switch (event.type()) {
      case GTID -> begin(GtidEvent.parse(event));
      case QUERY -> query(event);
      case COMMIT -> state = State.BETWEEN_TRANSACTIONS;
      case XA_PREPARE -> prepare(event);
      case PAYLOAD -> {
        state = State.IN_TRANSACTION;
        compressed = new CompressedTransaction(event);
      }
      case TABLE_MAP, ROWS -> {
        state = State.IN_TRANSACTION;
        change(event);
      }
      case INCIDENT -> {
        state = state == State.ONE_STATEMENT ? State.BETWEEN_TRANSACTIONS : state;
        throw new UndecodableException("the server noted that its binlog lacks changes");
      }
      case UNKNOWN -> throw new UndecodableException("the binlog has an unreadable event");
      case ROTATE -> abandonTransaction();
      case HEARTBEAT -> {
        // The log is idle, so the event that could not be read was the transaction's last.
        if (reports.lostTrack()) {
          abandonTransaction();
        }
      }
      case FORMAT, OTHER -> {}
    }
  }

  private void begin(GtidEvent event) {
    abandonTransaction();
    repeated = !isNew(event);
    state = event.begins() ? State.IN_TRANSACTION : State.ONE_STATEMENT;
    reports.begin(event.time());
    if (event.prepares()) {
      prepared.begin(reached, event.time());
    }
  }

  private boolean isNew(GtidEvent event) {
    if (event.gtid().isEmpty()) {
      gtids = null;
    }
    return gtids == null || gtids.add(event.gtid());
  }

  /** A server that crashed can leave a transaction without an end. */
  private void abandonTransaction() {
    if (state != State.BETWEEN_TRANSACTIONS) {
      reports.rollBack();
      prepared.abandon();
      state = State.BETWEEN_TRANSACTIONS;
    }
  }

  private void change(BinlogEvent event) throws SQLException {
    if (prepared.isOpen()) {
      if (event.type() == BinlogEvent.Type.TABLE_MAP) {
        prepared.writes(tables.add(event).id);
      }
      prepared.hold(event);
    } else if (event.type() == BinlogEvent.Type.TABLE_MAP) {
      tables.add(event);
    } else if (!repeated) {
      rows.report(new RowsEvent(event));
    }
  }

  private void query(BinlogEvent event) throws SQLException {
    if (state == State.ONE_STATEMENT) {
      state = State.BETWEEN_TRANSACTIONS;
    }
    QueryEvent query = QueryEvent.parse(event, charsets);
    Matcher control = CONTROL.matcher(query.sql());
    String word = control.matches() ? requireNonNullElse(control.group(1), control.group(2)) : "";
    String name = word.isEmpty() ? "" : requireNonNullElse(control.group(3), "");
    switch (word) {
      case "BEGIN" -> state = State.IN_TRANSACTION;
      case "COMMIT" -> state = State.BETWEEN_TRANSACTIONS;
      case "ROLLBACK" -> {
        state = State.IN_TRANSACTION;
        abandonTransaction();
      }
      case "XA START" -> {
        state = State.IN_TRANSACTION;
        prepared.begin(reached, reports.time());
      }
      case "XA END" -> prepared.name(name);
      case "XA COMMIT" -> commit(name, event);
      case "XA ROLLBACK" -> prepared.remove(name);
      default -> {
        if (prepared.isOpen()) {
          prepared.hold(event);
        } else if (word.equals("SAVEPOINT")) {
          reports.savepoint(name);
        } else if (word.equals("ROLLBACK TO")) {
          reports.rollBackTo(name);
        } else if (!repeated && query.takesEffect()) {
          statements.report(query);
        }
      }
    }
  }

  private void prepare(BinlogEvent event) throws SQLException {
    state = State.BETWEEN_TRANSACTIONS;
    if (prepared.isOpen()) {
      String xid = prepared.prepare();
      boolean onePhase = event.body().u8() != 0;
      if (onePhase) {
        commit(xid, event);
      }
    }
  }

  private void commit(String xid, BinlogEvent event) throws SQLException {
    Prepared transaction = prepared.remove(xid);
    if (repeated) {
      return;
    }
    reports.commitsPrepared();
    if (source.server().isMariadb()) {
      reports.commitsXa();
    }
    if (transaction != null && transaction.isWhole()) {
      committed = transaction.events();
      committed.add(event.as(BinlogEvent.Type.COMMIT));
      state = State.IN_TRANSACTION;
    } else if (transaction != null && transaction.tables().isPresent()) {
      for (TableId table : transaction.tables().get()) {
        reports.unlogged(table, "an XA transaction was too large to hold until its commit");
        cascades.afterAnyChange(table);
      }
    } else {
      reports.unloggedInAnyTable("an XA transaction was committed whose rows are not at hand");
    }
  }

  private void boundary() throws SQLException {
    long time = reports.time();
    closeCompressed();
    prepared.abandon();
    cascades.keepFresh();
    reports.endTransaction();
    tables.endTransaction();
    repeated = false;
    reached =
        new LogOffset(logName, stream.file(), stream.end(), gtids == null ? "" : gtids.text());
    listener.boundary(reached, prepared.restart(reached, time), time);
  }

  private void closeCompressed() {
    if (compressed != null) {
      compressed.close();
      compressed = null;
    }
  }

  /** The server waits for a day. If it gives up, the next poll fails and the job reconnects. */
  @Override
  public void keepAlive() {}

  /** The server keeps its binlog by age, whoever reads it. */
  @Override
  public void confirm(LogOffset checkpointed) {}

  @Override
  public Optional<ConsistentRead> openConsistentRead(List<SourceTable> wanted) throws SQLException {
    for (SourceTable table : wanted) {
      if (!source.catalog().isUnchanged(session, (MysqlTable) table)) {
        source.catalog().changed(table.id());
        throw new TableChangedException(table.id());
      }
    }
    Optional<MysqlConsistentRead> view = MysqlConsistentRead.open(source, session, wanted);
    view.ifPresent(opened -> reports.leaveOut(opened, wanted));
    return view.map(ConsistentRead.class::cast);
  }

  @Override
  public void close() {
    stream.close();
    session.close();
  }
}
