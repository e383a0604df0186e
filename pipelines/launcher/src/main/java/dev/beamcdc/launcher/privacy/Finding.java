package dev.beamcdc.launcher.privacy;

/** A place that looks personal, and what the sink gets of it. */
record Finding(Place place, Verdict verdict) {
  boolean isFlagged() {
    return verdict != Verdict.HIDDEN;
  }
}
