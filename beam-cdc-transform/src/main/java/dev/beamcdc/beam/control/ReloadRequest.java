package dev.beamcdc.beam.control;

/**
 * Asks a job to read some tables again.
 *
 * @param id tells it from an equal request
 * @param tables patterns of source tables
 */
public record ReloadRequest(String id, String tables) {}
