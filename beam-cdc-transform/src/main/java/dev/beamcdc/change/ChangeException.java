package dev.beamcdc.change;

import static java.util.Objects.requireNonNull;

/** Changes that cannot be applied. The message names the cause and the place, and never a value. */
public final class ChangeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ChangeException(String message) {
    super(message);
  }

  /** Refuses one change. The table and the position are added to the problem. */
  public static ChangeException at(ChangeBatch batch, int row, String problem) {
    return new ChangeException(
        "table %s: %s (%s)".formatted(batch.table(), problem, batch.position(row)));
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
