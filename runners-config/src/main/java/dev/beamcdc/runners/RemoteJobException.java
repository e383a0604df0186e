package dev.beamcdc.runners;

/** A cluster that cannot be reached, or a job that failed there. The message is for users. */
public final class RemoteJobException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RemoteJobException(String message) {
    super(message);
  }

  RemoteJobException(String message, Throwable cause) {
    super(message, cause);
  }
}
