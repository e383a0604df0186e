package dev.beamcdc.io.format.json;

import java.io.IOException;

/** The {@link EventScanner} leaves this text to Jackson. It may well be valid. */
final class UnusualJsonException extends IOException {
  private static final long serialVersionUID = 1;

  /** Nobody sees the trace, and it would cost more than parsing the event. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
