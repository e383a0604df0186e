package dev.beamcdc.beam.verify;

import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;

/** Says why one table cannot be verified. The other tables still are. */
public final class UnverifiableException extends CdcException {
  private static final long serialVersionUID = 1;

  public UnverifiableException(String reason) {
    super(ErrorCode.REQUEST_REFUSED, reason);
  }

  public static UnverifiableException altered() {
    return new UnverifiableException("it was altered or locked meanwhile; verify it again");
  }
}
