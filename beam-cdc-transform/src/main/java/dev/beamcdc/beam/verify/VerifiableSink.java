package dev.beamcdc.beam.verify;

/** A sink's transform whose tables can be read back. */
public interface VerifiableSink {
  SinkTables tablesToVerify();
}
