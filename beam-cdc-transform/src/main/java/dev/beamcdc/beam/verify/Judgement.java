package dev.beamcdc.beam.verify;

import dev.beamcdc.beam.verify.SinkTable.Outcome;
import dev.beamcdc.beam.verify.SinkTable.Repair;
import dev.beamcdc.beam.verify.SinkTable.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Decides which keys are truly wrong, and has them repaired.
 *
 * @param undecided gets those that the job has written during the look
 */
record Judgement(
    SinkTable table, Findings findings, RepairPolicy policy, Consumer<Suspect> undecided) {
  /** A suspect, and how its two sides compare at this look. */
  record Case(Suspect suspect, KeyComparison comparison) {
    Suspect forNextLook() {
      return comparison.toSuspect(suspect);
    }
  }

  /**
   * A key that is wrong.
   *
   * @param columns those that differ
   */
  record Fault(Case proof, Version version, List<Integer> columns) {
    long missing() {
      return proof.comparison().missing();
    }

    long extra() {
      return proof.comparison().extra();
    }

    /** Whether the key has the one row that it should, so that only values are wrong. */
    boolean isInValues() {
      return missing() + extra() == 0;
    }

    Repair toRepair() {
      byte[] row = proof.comparison().packedRow();
      return new Repair(proof.suspect().key(), version, row, isInValues() ? columns : List.of());
    }
  }

  void decide(List<Case> cases, List<Version> versions) {
    List<Fault> faults = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      Case each = cases.get(i);
      Version version = versions.get(i);
      if (each.comparison().isInSinkAlone() && version.isKept()) {
        continue;
      }
      Fault fault = faultIn(each, version).orElse(null);
      if (fault == null) {
        undecided.accept(each.forNextLook());
      } else if (policy.allows(fault, findings::note)) {
        faults.add(fault);
      } else {
        findings.add(fault, false);
      }
    }
    List<Outcome> outcomes = faults.isEmpty() ? List.of() : repair(faults);
    for (int i = 0; i < outcomes.size(); i++) {
      record(faults.get(i), outcomes.get(i));
    }
  }

  private List<Outcome> repair(List<Fault> faults) {
    if (policy.scan().hasKey()) {
      return table.repair(faults.stream().map(Fault::toRepair).toList());
    }
    Map<KeyDigest, Integer> places = new HashMap<>();
    faults.forEach(fault -> places.put(fault.proof().suspect().id(), places.size()));
    return table.repairCounts(
        faults.stream().map(fault -> fault.proof().comparison().wantedRows()).toList(),
        row -> places.getOrDefault(KeyDigest.of(row, policy.scan().shape()), -1));
  }

  /** A key that the job has written can still have a wrong column that it left as it was. */
  private static Optional<Fault> faultIn(Case each, Version now) {
    List<Long> before = each.suspect().version();
    List<Integer> differing = each.comparison().differingColumns();
    if (before.equals(now.columns())) {
      return Optional.of(new Fault(each, now, differing));
    }
    List<Integer> unwritten =
        differing.stream().filter(i -> before.get(i).equals(now.columns().get(i))).toList();
    return Optional.of(new Fault(each, now, unwritten))
        .filter(fault -> fault.isInValues() && !unwritten.isEmpty());
  }

  private void record(Fault fault, Outcome outcome) {
    switch (outcome) {
      case REPAIRED -> findings.add(fault, true);
      case OVERTAKEN -> undecided.accept(fault.proof().forNextLook());
      case NEEDS_LOAD -> {
        findings.note(
            "Without a key, only rows that the job has written can be restored. Let the job catch"
                + " up, or use beam-cdc reload.");
        findings.add(fault, false);
      }
      case REFUSED -> {
        findings.note("The sink refused some repairs, as a constraint or a trigger may.");
        findings.add(fault, false);
      }
    }
  }
}
