package dev.beamcdc.beam.verify;

import java.util.List;

/** Does the heavy reading of a verification. */
interface Scanner {
  /** Compares both sides of each table, and gives it its suspects and counts. */
  void compare(List<TableCheck> tables);

  /**
   * Reads each table's source again, and gives it the rows that its scan passes, and its counts.
   */
  void readSource(List<TableCheck> tables);
}
