package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.io.debezium.database.CaptureSettings;

/**
 * All that a reader needs to know of its job.
 *
 * @param sinkForgets whether the sink forgets in a crash which keys it has sent, and so holds
 *     changes until a checkpoint
 */
public record CaptureJob(
    CaptureSettings settings, Tuning tuning, Downstream downstream, boolean sinkForgets) {
  public CaptureJob(CaptureSettings settings, Downstream downstream, boolean sinkForgets) {
    this(settings, Tuning.of(settings), downstream, sinkForgets);
  }
}
