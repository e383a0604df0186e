package dev.beamcdc.io.debezium.capture;

/**
 * Where a capture stood at one delivery, without that delivery's changes.
 *
 * @param delivery its number; 0 for the checkpoint that the capture began with
 * @param readUpTo by the server's clock: all that was committed before this is in this delivery or
 *     an earlier one. It is 0 until that is known
 * @param lastHeld the last delivery so far of which the sink holds something until a checkpoint
 */
record Standing(long delivery, CaptureProgress progress, long readUpTo, long lastHeld) {
  Standing later(Standing other) {
    return other.delivery > delivery ? other : this;
  }
}
