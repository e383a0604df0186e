package dev.beamcdc.launcher;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/** What a {@link Soak} has done: its steps, which are also in a file, and their totals. */
final class SoakRecord {
  private final Path steps;
  private final Map<String, Map<String, Integer>> totals = new TreeMap<>();

  SoakRecord(Path folder) {
    steps = folder.resolve("steps");
  }

  void note(String step) {
    var now = LocalTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MILLIS);
    try {
      Files.writeString(steps, now + " " + step + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void step(String group, String kind, String detail) {
    note(group + ": " + kind + " " + detail);
    count(group, kind);
  }

  synchronized void count(String group, String kind) {
    add(group, kind, 1);
  }

  private void add(String group, String kind, int number) {
    totals.computeIfAbsent(group, unused -> new TreeMap<>()).merge(kind, number, Integer::sum);
  }

  synchronized void addAll(SoakRecord other) {
    other.totals.forEach((group, kinds) -> kinds.forEach((kind, n) -> add(group, kind, n)));
  }

  synchronized int total(String group) {
    return totals.getOrDefault(group, Map.of()).values().stream().mapToInt(n -> n).sum();
  }

  synchronized int total(String group, String kind) {
    return totals.getOrDefault(group, Map.of()).getOrDefault(kind, 0);
  }

  String steps() throws IOException {
    return Files.exists(steps) ? Files.readString(steps) : "";
  }

  /** One line for each group. */
  synchronized String totals() {
    var text = new StringBuilder();
    totals.forEach(
        (group, kinds) -> text.append("  %s %s: %s\n".formatted(total(group), group, kinds)));
    return text.toString();
  }
}
