package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.verify.SinkTable;
import dev.beamcdc.beam.verify.SinkTables;
import dev.beamcdc.beam.verify.TablePlan;
import dev.beamcdc.beam.verify.UnverifiableException;
import dev.beamcdc.types.ValueException;
import java.time.Duration;

/** The sink's database, as a verification sees it. */
record VerifiedDatabase(Endpoint endpoint, SinkSettings settings) implements SinkTables {
  /** Somebody is waiting for the answer, so a long outage is not sat out. */
  private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(30);

  @Override
  public Connection connect() {
    var connection = new TargetConnection(endpoint, RETRY_TIMEOUT);
    return new Connection() {
      @Override
      public SinkTable open(TablePlan plan) {
        try {
          return new VerifiedTable(connection, plan, settings);
        } catch (ValueException e) {
          throw new UnverifiableException(e.getMessage());
        }
      }

      @Override
      public void close() {
        connection.close();
      }
    };
  }
}
