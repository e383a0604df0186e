package dev.beamcdc.change.rule;

/** No row of a table can be written until some of its columns are reviewed or masked. */
public final class WithheldTableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason reads as in "the table is withheld, because ...". */
  WithheldTableException(String reason) {
    super(reason, null, false, false);
  }
}
