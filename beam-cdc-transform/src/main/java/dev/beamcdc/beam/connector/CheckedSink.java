package dev.beamcdc.beam.connector;

import dev.beamcdc.change.ChangeBatch;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;

/** A sink whose tables may exist already, with constraints and triggers. */
public interface CheckedSink {
  /**
   * Checks before launch that it can write these tables. It changes nothing.
   *
   * @throws dev.beamcdc.error.CdcException with the code {@code SINK_NOT_READY}, and each remedy
   */
  void checkTables(JobTables tables);

  /** This sink, able to tell the user's own triggers and foreign keys from those of a dump. */
  PTransform<PCollection<ChangeBatch>, ?> withTables(JobTables tables);
}
