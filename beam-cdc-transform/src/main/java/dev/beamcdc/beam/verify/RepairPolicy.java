package dev.beamcdc.beam.verify;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * Which faults may be repaired.
 *
 * @param isBehind whether a job has yet to write changes that the source has now
 * @param hasRefusedRows whether some of the source's rows gave no output because of an error
 */
record RepairPolicy(boolean isWanted, Scan scan, boolean isBehind, boolean hasRefusedRows) {
  /** If a repair is wanted and not allowed, the listener is told why. */
  boolean allows(Judgement.Fault fault, Consumer<String> listener) {
    Optional<String> objection = isWanted ? objection(fault) : Optional.empty();
    objection.ifPresent(listener);
    return isWanted && objection.isEmpty();
  }

  private Optional<String> objection(Judgement.Fault fault) {
    boolean deletes = fault.proof().comparison().isInSinkAlone();
    if (!scan.hasKey() && !scan.plan().skipped().isEmpty()) {
      return Optional.of(
          "Without a key or the skipped columns, rows cannot be told apart. To mend the table, drop"
              + " it in the sink, and the job loads it again.");
    }
    if (!scan.hasKey() && scan.plan().shards().size() > 1 && !scan.shape().leftOut().isEmpty()) {
      return Optional.of(
          "Without a key or the same columns, the shards' rows cannot be told apart. To mend the"
              + " table, drop it in the sink, and the job loads it again.");
    }
    if (deletes && hasRefusedRows) {
      return Optional.of(
          "Extra rows were not deleted, since they may be older versions of the refused rows.");
    }
    if (deletes && isBehind && scan.plan().softDeletes()) {
      return Optional.of(
          "Extra rows were not deleted, since the job may have yet to mark them as deleted.");
    }
    if (!deletes && !fault.isInValues() && !scan.plan().skipped().isEmpty()) {
      return Optional.of(
          "A missing row cannot be rebuilt without the skipped columns. Use beam-cdc reload.");
    }
    return Optional.empty();
  }
}
