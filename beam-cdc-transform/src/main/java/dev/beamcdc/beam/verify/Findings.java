package dev.beamcdc.beam.verify;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Counts what is wrong with one table. */
final class Findings {
  private static final int EXAMPLES_OF_EACH_KIND = 5;

  private final TablePlan plan;
  private final SinkTable.Shape shape;
  private final long[] differingByColumn;
  private final long[] steadyByColumn;
  private final List<String> examples = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long missing;
  private long extra;
  private long differing;
  private long changing;
  private long repaired;

  Findings(TablePlan plan, SinkTable.Shape shape) {
    this.plan = plan;
    this.shape = shape;
    this.differingByColumn = new long[shape.columns().size()];
    this.steadyByColumn = new long[shape.columns().size()];
    if (!plan.skipped().isEmpty()) {
      note("Skipped, as volatile or paid for: " + String.join(", ", plan.skipped()));
    }
    if (!shape.leftOut().isEmpty()) {
      note(
          "Skipped, as the sink does not write them or the shards do not share them: "
              + String.join(", ", shape.leftOut()));
    }
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  void add(Judgement.Fault fault, boolean isRepaired) {
    long before = missing + extra + differing;
    if (fault.missing() > 0) {
      show("missing", missing, fault, "");
      missing += fault.missing();
    } else if (fault.extra() > 0) {
      show("extra", extra, fault, "");
      extra += fault.extra();
    } else {
      String names = fault.columns().stream().map(shape.columns()::get).collect(joining(", "));
      show("differing", differing++, fault, " in " + names);
      fault.columns().forEach(column -> differingByColumn[column]++);
    }
    repaired += isRepaired ? missing + extra + differing - before : 0;
  }

  private void show(String kind, long earlier, Judgement.Fault fault, String detail) {
    List<String> key = fault.proof().suspect().key();
    if (earlier < EXAMPLES_OF_EACH_KIND && !key.isEmpty()) {
      examples.add(
          IntStream.range(0, key.size())
              .mapToObj(i -> shape.columns().get(shape.key().get(i)) + " = " + key.get(i))
              .collect(joining(", ", kind + ": ", detail)));
    }
  }

  /** For a key that is still undecided after the last look. */
  void addChanging(Suspect suspect) {
    changing++;
    for (int i = 0; i < suspect.gaps().size(); i++) {
      steadyByColumn[i] += suspect.gaps().get(i) == 0 ? 0 : 1;
    }
  }

  TableVerdict verdict(long rows, SourceCounts counts) {
    if (counts.refused() > 0) {
      note(
          "%s would be refused as bad events, and count as missing. The first: %s"
              .formatted(Progress.count(counts.refused(), "source row"), counts.firstReason()));
    }
    Map<String, Long> columns = new LinkedHashMap<>();
    for (int i = 0; i < differingByColumn.length; i++) {
      if (differingByColumn[i] > 0) {
        columns.put(shape.columns().get(i), differingByColumn[i]);
      }
      if (steadyByColumn[i] > 0) {
        note(
            "In %s that kept changing, '%s' differed in the same way at every look. It is likely wrong."
                .formatted(Progress.count(steadyByColumn[i], "row"), shape.columns().get(i)));
      }
    }
    return new TableVerdict(
        plan.target(),
        Optional.empty(),
        rows,
        missing + counts.refused(),
        extra,
        differing,
        changing,
        repaired,
        columns,
        examples.stream().sorted().toList(),
        List.copyOf(notes));
  }
}
