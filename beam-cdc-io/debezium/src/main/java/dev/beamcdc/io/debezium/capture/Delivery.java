package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.ChangeBatch;
import java.util.List;

/**
 * Changes, and the progress that a checkpoint holds once the runner has taken them.
 *
 * @param held those of the batches that the sink holds until a checkpoint
 * @param awaitsCheckpoint whether the source has a step to take after the next checkpoint
 * @param reloads how many were decided on since the last delivery
 */
record Delivery(
    Standing standing,
    CapturedChanges changes,
    List<ChangeBatch> held,
    boolean awaitsCheckpoint,
    int reloads) {}
