package dev.beamcdc.launcher.monitor;

import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.beam.control.TableStatus.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Puts how a streaming job stands into the words of the progress line. */
final class ProgressWords {
  private ProgressWords() {}

  /** It says "idle" only if the source has just reported that there is nothing left to do. */
  static List<String> of(JobHealth health, boolean isReading) {
    List<TableStatus> tables = health.status().map(JobStatus::tables).orElse(List.of());
    long loading = count(tables, Phase.WAITING) + count(tables, Phase.LOADING);
    List<String> words = new ArrayList<>();
    health
        .lag()
        .ifPresent(
            lag ->
                words.add(
                    lag.isZero() && !isReading && loading == 0 && health.waitingFor().isEmpty()
                        ? "idle"
                        : "lag " + text(lag)));
    health.waitingFor().ifPresent(what -> words.add("waiting for " + what));
    addCount(words, loading, "loading");
    addCount(words, count(tables, Phase.HELD), "held");
    addCount(words, count(tables, Phase.STALE), "stale");
    return words;
  }

  private static String text(Duration lag) {
    return String.format(Locale.ROOT, "%,.1f s", lag.toMillis() / 1000.0);
  }

  private static long count(List<TableStatus> tables, Phase phase) {
    return tables.stream().filter(table -> table.phase() == phase).count();
  }

  private static void addCount(List<String> words, long tables, String state) {
    if (tables > 0) {
      words.add(tables + (tables == 1 ? " table " : " tables ") + state);
    }
  }
}
