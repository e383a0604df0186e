package dev.beamcdc.beam.verify;

import dev.beamcdc.change.Rules;

/** A source's transform whose tables can be read as they are now. */
public interface VerifiableSource {
  /** The tables that a job with these rules is meant to capture. */
  SourceTables tablesToVerify(Rules rules);
}
