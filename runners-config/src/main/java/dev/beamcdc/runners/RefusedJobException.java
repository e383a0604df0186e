package dev.beamcdc.runners;

/** A job that was not submitted, since it could lose changes or harm another as it was given. */
public final class RefusedJobException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RefusedJobException(String message) {
    super(message);
  }
}
