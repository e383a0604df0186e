package dev.beamcdc.io.jdbc;

import java.sql.SQLException;
import java.util.List;

/** Whether the foreign keys to and from a table may act on the sink's writes. */
enum ForeignKeys {
  /** It has none, or one must cascade to the user's own rows. */
  ACT,
  /** They could only refuse a row that the source has, so they are off if the user may do that. */
  BETTER_OFF,
  /** One links rows that arrive in any order, or refers to a table that nobody has filled. */
  OFF;

  /**
   * One foreign key.
   *
   * @param other the place of the table at its other end
   * @param isOutgoing whether that table is the parent
   * @param cascades whether a change of a parent changes its children
   */
  record Link(List<String> other, boolean isOutgoing, boolean cascades) {
    boolean changesOther() {
      return cascades && !isOutgoing;
    }
  }

  static ForeignKeys of(
      TargetConnection connection,
      List<String> place,
      List<Link> links,
      SinkSettings.ExistingTables existing)
      throws SQLException {
    boolean mustCascade = false;
    for (Link link : links) {
      if (link.other().equals(place) || isCopied(connection, link.other(), existing)) {
        return OFF;
      }
      boolean isEmpty = isEmpty(connection, link.other());
      if (isEmpty && link.isOutgoing()) {
        return OFF;
      }
      mustCascade |= !isEmpty && link.changesOther();
    }
    return links.isEmpty() || mustCascade ? ACT : BETTER_OFF;
  }

  private static boolean isCopied(
      TargetConnection connection, List<String> place, SinkSettings.ExistingTables existing)
      throws SQLException {
    return existing.written().stream().map(connection.dialect::placeOf).anyMatch(place::equals)
        || (Ledger.exists(connection) && new Ledger(connection, place).header().isPresent());
  }

  /** One that the sink may not read is taken to hold the user's rows. */
  private static boolean isEmpty(TargetConnection connection, List<String> place)
      throws SQLException {
    String any = "SELECT 1 FROM " + connection.dialect.quote(place) + " LIMIT 1";
    boolean[] isEmpty = {false};
    var unused = connection.tryTo(() -> isEmpty[0] = connection.query(any, row -> 1).isEmpty());
    return isEmpty[0];
  }
}
