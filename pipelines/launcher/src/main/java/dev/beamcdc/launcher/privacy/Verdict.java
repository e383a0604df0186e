package dev.beamcdc.launcher.privacy;

import dev.beamcdc.tooling.Probe.Destination;

/** What the sink gets of a personal value, from least to most. */
enum Verdict {
  HIDDEN(""),
  UNSURE("may be readable"),
  HASHED("hashed without a key"),
  READABLE("readable");

  final String label;

  Verdict(String label) {
    this.label = label;
  }

  /**
   * @param certain whether the value is known to get there
   */
  static Verdict of(Destination destination, boolean certain) {
    return switch (destination) {
      case SINK -> certain ? READABLE : UNSURE;
      case HASH -> HASHED;
      case UNTRIED -> UNSURE;
    };
  }

  Verdict or(Verdict other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
