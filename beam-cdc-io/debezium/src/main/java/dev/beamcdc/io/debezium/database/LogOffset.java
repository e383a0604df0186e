package dev.beamcdc.io.debezium.database;

import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;

/**
 * A place between two transactions of a database's log.
 *
 * @param log names the slot or the server that the offset belongs to
 * @param file the binlog file; empty in PostgreSQL
 * @param offset the position in that file, or PostgreSQL's LSN
 * @param gtids the transactions before it, by which another server finds the same place; empty if
 *     they are not known
 */
public record LogOffset(String log, String file, long offset, String gtids) {

  public long fileNumber() {
    return file.isEmpty() ? 0 : Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
  }

  /** As the server writes it. Stored statuses hold this. */
  public String notation() {
    return file.isEmpty() ? "%X/%X".formatted(offset >>> 32, (int) offset) : file + ":" + offset;
  }

  /** Both must be of one log. */
  public boolean isAfter(LogOffset other) {
    int byFile = file.equals(other.file) ? 0 : Long.compare(fileNumber(), other.fileNumber());
    return byFile != 0 ? byFile > 0 : offset > other.offset;
  }

  /** A position after every change before this offset, and before every later one. */
  public LogPosition logPosition() {
    return file.isEmpty()
        ? new LogPosition(offset, 0, 0)
        : new LogPosition(fileNumber(), offset, 0);
  }

  /** The position of a row that a snapshot read here, in the numbers that Debezium gives it. */
  public Position snapshotPosition(long epoch, long row) {
    long major = file.isEmpty() ? offset : fileNumber();
    return new Position(epoch, Position.Phase.SNAPSHOT, major, offset, row, Origin.NONE);
  }
}
