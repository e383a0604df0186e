package dev.beamcdc.beam.verify;

import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;

/** Says why one table cannot be verified. The other tables still are. */
public final class UnverifiableException extends CdcException {
  private static final long serialVersionUID = 1;

  private final boolean isTemporary;

  public UnverifiableException(String reason) {
    this(reason, false);
  }

  private UnverifiableException(String reason, boolean isTemporary) {
    super(ErrorCode.REQUEST_REFUSED, reason);
    this.isTemporary = isTemporary;
  }

  /** For what a running job gets past by itself, such as a load. The table is tried again. */
  public static UnverifiableException forNow(String reason) {
    return new UnverifiableException(reason, true);
  }

  public static UnverifiableException altered() {
    return forNow("it was altered or locked while it was being read");
  }

  boolean isTemporary() {
    return isTemporary;
  }
}
