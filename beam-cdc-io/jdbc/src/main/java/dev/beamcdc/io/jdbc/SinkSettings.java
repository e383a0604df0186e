package dev.beamcdc.io.jdbc;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.change.SchemaChangePolicy;
import java.io.Serializable;
import java.time.Duration;

/**
 * How the sink behaves, whichever database it writes to.
 *
 * @param firesTriggers whether the triggers of a table that someone else made are meant to fire
 */
record SinkSettings(
    SchemaChangePolicy policy,
    Duration deleteRetention,
    Duration retryTimeout,
    boolean firesTriggers)
    implements Serializable {
  static final SinkSettings DEFAULT =
      new SinkSettings(SchemaChangePolicy.DEFAULT, Duration.ofDays(7), Duration.ofMinutes(5));

  SinkSettings {
    checkArgument(deleteRetention.toMillis() > 0, "the delete retention must be positive");
    checkArgument(retryTimeout.toSeconds() > 0, "the retry timeout must be a second or more");
  }

  SinkSettings(SchemaChangePolicy policy, Duration deleteRetention, Duration retryTimeout) {
    this(policy, deleteRetention, retryTimeout, false);
  }
}
