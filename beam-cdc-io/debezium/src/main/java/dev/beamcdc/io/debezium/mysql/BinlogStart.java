package dev.beamcdc.io.debezium.mysql;

import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.Startup;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds where a job without a checkpoint starts. */
final class BinlogStart {
  private static final int WAIT_MILLIS = 10;

  private static final Logger LOG = LoggerFactory.getLogger(BinlogStart.class);

  private final Source source;
  private final Session session;
  private final BinlogFiles files;

  BinlogStart(Source source, Session session) {
    this.source = source;
    this.session = session;
    this.files = new BinlogFiles(session);
  }

  LogOffset begin() throws SQLException {
    Startup startup = source.settings().startup();
    return switch (startup.point()) {
      case SNAPSHOT_THEN_LOG, SNAPSHOT_ONLY, LATEST -> files.endWithGtids();
      case EARLIEST -> files.startOf(files.ends().get(0).file(), "");
      case TIMESTAMP -> atTime(startup.time());
      case OFFSET ->
          startup.file().isEmpty()
              ? afterGtids(startup.gtids())
              : atOffset(startup.file(), startup.position());
      case COMMITTED -> throw invalid("the server keeps no offset for a reader of its binlog");
    };
  }

  private LogOffset afterGtids(String text) throws SQLException {
    String gtids;
    try {
      gtids = Gtids.parse(source.server(), text).text();
    } catch (IllegalArgumentException e) {
      throw invalid("the GTIDs to start after are malformed");
    }
    if (!source.server().hasGtids()) {
      throw invalid("a start after GTIDs needs gtid_mode = ON");
    }
    Resumption found =
        new BinlogResumption(source.settings(), session)
            .after(gtids)
            .orElseThrow(() -> invalid("transactions after the given GTIDs have been purged"));
    if (found.continuity() == Resumption.Continuity.LOST_TRANSACTIONS) {
      throw invalid("the server lacks some of the GTIDs to start after");
    }
    return found.from();
  }

  /** An offset inside a transaction stands for the whole of it. */
  private LogOffset atOffset(String file, long position) throws SQLException {
    var wanted = new LogOffset(source.server().log(), file, position, "");
    if (!files.has(wanted)) {
      throw invalid("the binlog has no position " + position + " in a file " + file);
    }
    long transaction = BinlogFiles.FIRST_OFFSET;
    try (BinlogStream stream = open(file)) {
      while (stream.file().equals(file) && stream.end() < position) {
        transaction = next(stream).type() == BinlogEvent.Type.GTID ? stream.start() : transaction;
      }
      if (stream.file().equals(file) && stream.end() == position) {
        BinlogEvent event = next(stream);
        transaction = isBetweenTransactions(event) ? position : transaction;
      } else if (!stream.file().equals(file)) {
        return files.startOf(stream.file(), "");
      } else if (position > BinlogFiles.FIRST_OFFSET) {
        throw invalid("no event starts at position " + position + " of " + file);
      }
    }
    return new LogOffset(wanted.log(), file, transaction, "");
  }

  private static boolean isBetweenTransactions(BinlogEvent next) {
    return switch (next.type()) {
      case GTID, HEARTBEAT, ROTATE, FORMAT -> true;
      default -> next.endsOrDescribesFile();
    };
  }

  private LogOffset atTime(long time) throws SQLException {
    List<LogOffset> ends = files.ends();
    int index = ends.size() - 1;
    while (index >= 0 && creationTime(ends.get(index).file()) + 1000 > time) {
      index--;
    }
    if (index < 0 && ends.get(0).fileNumber() > 1) {
      LOG.warn("{}: the oldest binlog file is younger than the startup time", source.settings());
    }
    // MariaDB logs whole seconds, so a transaction from within the same second is kept.
    long earliest = source.server().isMariadb() ? time - Math.floorMod(time, 1000) : time;
    LogOffset end = files.end();
    try (BinlogStream stream = open(ends.get(Math.max(0, index)).file())) {
      while (end.isAfter(new LogOffset(end.log(), stream.file(), stream.end(), ""))) {
        BinlogEvent event = next(stream);
        if (event.type() == BinlogEvent.Type.GTID && GtidEvent.parse(event).time() >= earliest) {
          return new LogOffset(end.log(), stream.file(), stream.start(), "");
        }
      }
    }
    return end;
  }

  private long creationTime(String file) throws SQLException {
    try (BinlogStream stream = open(file)) {
      BinlogEvent event = next(stream);
      while (event.type() != BinlogEvent.Type.FORMAT) {
        event = next(stream);
      }
      return event.time();
    }
  }

  private BinlogStream open(String file) throws SQLException {
    return new BinlogStream(source, file, BinlogFiles.FIRST_OFFSET, BinlogStream.anyServerId());
  }

  private BinlogEvent next(BinlogStream stream) throws SQLException {
    while (!session.isClosed()) {
      BinlogEvent event = stream.next(WAIT_MILLIS);
      if (event != null) {
        return event;
      }
    }
    throw new SQLException("the connection was closed", "08003");
  }

  private CaptureException invalid(String problem) {
    return new CaptureException(ErrorCode.INVALID_SETTING, source.settings() + ": " + problem);
  }
}
