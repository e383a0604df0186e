package dev.beamcdc.beam.verify;

import dev.beamcdc.beam.verify.SinkTable.Outcome;
import dev.beamcdc.beam.verify.SinkTable.Repair;
import dev.beamcdc.beam.verify.SinkTable.Version;
import java.util.ArrayList;
import java.util.List;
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
  record Fault(Case proof, List<Integer> columns) {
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
  }

  void decide(List<Case> cases, List<Version> versions) {
    List<Fault> faults = new ArrayList<>();
    List<Repair> repairs = new ArrayList<>();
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
        repairs.add(
            new Repair(
                each.suspect().key(),
                version,
                each.comparison().packedRow(),
                fault.isInValues() ? fault.columns() : List.of()));
      } else {
        findings.add(fault, false);
      }
    }
    List<Outcome> outcomes = repairs.isEmpty() ? List.of() : table.repair(repairs);
    for (int i = 0; i < outcomes.size(); i++) {
      record(faults.get(i), outcomes.get(i));
    }
  }

  /** A key that the job has written can still have a wrong column that it left as it was. */
  private static Optional<Fault> faultIn(Case each, Version now) {
    List<Long> before = each.suspect().version();
    List<Integer> differing = each.comparison().differingColumns();
    if (before.equals(now.columns())) {
      return Optional.of(new Fault(each, differing));
    }
    List<Integer> unwritten =
        differing.stream().filter(i -> before.get(i).equals(now.columns().get(i))).toList();
    return Optional.of(new Fault(each, unwritten))
        .filter(fault -> fault.isInValues() && !unwritten.isEmpty());
  }

  private void record(Fault fault, Outcome outcome) {
    switch (outcome) {
      case REPAIRED -> findings.add(fault, true);
      case OVERTAKEN -> undecided.accept(fault.proof().forNextLook());
      case REFUSED -> {
        findings.note("The sink refused some repairs, as a constraint or a trigger may.");
        findings.add(fault, false);
      }
    }
  }
}
