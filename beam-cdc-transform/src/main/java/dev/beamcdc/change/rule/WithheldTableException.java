package dev.beamcdc.change.rule;

import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.HasErrorCode;

/** No row of a table can be written until some of its columns are reviewed or masked. */
public final class WithheldTableException extends RuntimeException implements HasErrorCode {
  private static final long serialVersionUID = 1;

  /** The reason reads as in "the table is withheld, because ...". */
  WithheldTableException(String reason) {
    super(reason, null, false, false);
  }

  @Override
  public ErrorCode code() {
    return ErrorCode.INVALID_PIPELINE;
  }
}
