package dev.beamcdc.beam.control;

import dev.beamcdc.change.ChangeBatch;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/**
 * A source that reports its job's status, and keeps something on its server for that job. Methods
 * that ask the server throw {@link dev.beamcdc.error.CdcException} if it cannot be reached.
 */
public interface ControlledSource {
  /** Something on the source's server that was made for the job. */
  record Resource(String name, Use use) {}

  enum Use {
    /** A job is connected to it. */
    ACTIVE,
    IDLE,
    /** Someone else made it, or may need it, so it is never removed. */
    FOREIGN
  }

  /** This source, publishing its status to the channel and taking requests from it. */
  PTransform<PBegin, PCollection<ChangeBatch>> withControl(ControlChannel channel);

  /** False if it reads once and ends. */
  boolean followsLog();

  /** The settings that tell its job from others. They hold no secret. */
  List<String> identity();

  /** Whether no two jobs can have one {@link #identity}, as when it names a replication slot. */
  boolean hasOwnIdentity();

  /**
   * Asks the server how much log it must keep for the job.
   *
   * @param logPosition as the job last reported it
   */
  OptionalLong retainedLogBytes(Optional<String> logPosition);

  /** Asks the server, and changes nothing there. */
  List<Resource> resources();

  /** Removes the resources that are not foreign. It fails if one is active. */
  void removeResources();
}
