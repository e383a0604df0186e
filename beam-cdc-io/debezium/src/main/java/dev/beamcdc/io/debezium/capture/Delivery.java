package dev.beamcdc.io.debezium.capture;

/**
 * Changes, and the progress that a checkpoint holds once the runner has taken them.
 *
 * @param awaitsCheckpoint whether the source has a step to take after the next checkpoint
 * @param reloads how many were decided on since the last delivery
 */
record Delivery(
    Standing standing, CapturedChanges changes, boolean awaitsCheckpoint, int reloads) {}
