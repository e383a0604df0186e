package dev.beamcdc.change;

import dev.beamcdc.annotation.Internal;
import java.io.Serializable;

/**
 * The one order of a source's changes: by epoch, phase and log numbers. Of two changes at the same
 * position, the one that was read later from its file or partition wins. If that does not decide
 * either, an insert or update wins over a delete. The numbers of a binlog count only as long as
 * nothing shows that they have started again.
 *
 * @param removes whether the change is a delete, or a statement about the table
 */
public record ChangeOrder(Position position, boolean removes)
    implements Comparable<ChangeOrder>, Serializable {
  /** A total order. Use {@link #isAfter} where only one of the two may have a position. */
  @Override
  public int compareTo(ChangeOrder other) {
    int order = compare(position, other.position);
    if (order != 0) {
      return order;
    }
    int byKind = Boolean.compare(other.removes, removes);
    int byOrigin = position.origin().compareTo(other.position.origin());
    // A snapshot's only removal is its opening TRUNCATE, which comes before its rows.
    boolean kindDecides = byOrigin == 0 || position.phase() == Position.Phase.SNAPSHOT;
    return kindDecides && byKind != 0 ? byKind : byOrigin;
  }

  private static int compare(Position a, Position b) {
    boolean inBinlogs =
        (a.binlog() != null || b.binlog() != null)
            && a.epoch() == b.epoch()
            && a.phase() == b.phase();
    return inBinlogs ? BinlogOrder.compare(a, b) : compareInSource(a, b);
  }

  private static int compareInSource(Position a, Position b) {
    if (a.epoch() != b.epoch()) {
      return Long.compare(a.epoch(), b.epoch());
    } else if (a.phase() != b.phase()) {
      return a.phase().compareTo(b.phase());
    } else if (a.major() != b.major()) {
      return Long.compare(a.major(), b.major());
    }
    return a.minor() != b.minor()
        ? Long.compare(a.minor(), b.minor())
        : Long.compare(a.row(), b.row());
  }

  /** Whether both are of one kind and at one position, wherever each was read from. */
  @Internal
  public boolean hasSamePosition(ChangeOrder other) {
    return position.isKnown()
        ? removes == other.removes && compareInSource(position, other.position) == 0
        : compareTo(other) == 0;
  }

  /**
   * Whether this change replaces the other. Between one with a position and one without, such as a
   * row of an incremental snapshot, the origin decides.
   */
  public boolean isAfter(ChangeOrder other) {
    if (position.isKnown() != other.position.isKnown()
        && position.epoch() == other.position.epoch()) {
      int byOrigin = position.origin().compareTo(other.position.origin());
      if (byOrigin != 0) {
        return byOrigin > 0;
      }
    }
    return compareTo(other) > 0;
  }
}
