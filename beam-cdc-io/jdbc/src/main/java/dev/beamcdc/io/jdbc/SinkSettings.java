package dev.beamcdc.io.jdbc;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.beam.connector.JobTables;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import java.io.Serializable;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the sink behaves, whichever database it writes to. */
record SinkSettings(
    SchemaChangePolicy policy,
    Duration deleteRetention,
    Duration retryTimeout,
    ExistingTables existing)
    implements Serializable {
  static final SinkSettings DEFAULT =
      new SinkSettings(SchemaChangePolicy.DEFAULT, Duration.ofDays(7), Duration.ofMinutes(5));

  /**
   * What tells a dump's triggers and foreign keys from the user's own.
   *
   * @param firesTriggers null unless the user has said
   * @param written the tables that the job writes, as far as they were known before launch
   */
  record ExistingTables(
      @Nullable Boolean firesTriggers, SourceTriggers sourceTriggers, Set<TableId> written)
      implements Serializable {}

  SinkSettings {
    checkArgument(deleteRetention.toMillis() > 0, "the delete retention must be positive");
    checkArgument(retryTimeout.toSeconds() > 0, "the retry timeout must be a second or more");
  }

  SinkSettings(SchemaChangePolicy policy, Duration deleteRetention, Duration retryTimeout) {
    this(
        policy,
        deleteRetention,
        retryTimeout,
        new ExistingTables(null, SourceTriggers.NONE, Set.of()));
  }

  SinkSettings firingTriggers(boolean fire) {
    return with(new ExistingTables(fire, existing.sourceTriggers(), existing.written()));
  }

  SinkSettings with(JobTables tables) {
    return with(
        new ExistingTables(
            existing.firesTriggers(), tables.triggers(), Set.copyOf(tables.columns().keySet())));
  }

  private SinkSettings with(ExistingTables other) {
    return new SinkSettings(policy, deleteRetention, retryTimeout, other);
  }
}
