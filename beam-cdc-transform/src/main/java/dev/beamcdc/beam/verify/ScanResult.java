package dev.beamcdc.beam.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.Base64;
import java.util.List;

/** The kinds of line in which workers send back what they found in a table. */
enum ScanResult {
  SUSPECT,
  ROW,
  COUNTS,
  OBSTACLE,
  TEMPORARY_OBSTACLE;

  static ScanResult of(UnverifiableException obstacle) {
    return obstacle.isTemporary() ? TEMPORARY_OBSTACLE : OBSTACLE;
  }

  String line(int table, byte[] content) {
    return name() + " " + table + " " + Base64.getEncoder().encodeToString(content);
  }

  static void deliver(String line, List<TableCheck> tables) {
    List<String> parts = Splitter.on(' ').splitToList(line);
    TableCheck table = tables.get(Integer.parseInt(parts.get(1)));
    byte[] content = Base64.getDecoder().decode(parts.get(2));
    switch (valueOf(parts.get(0))) {
      case SUSPECT -> table.add(Suspect.decode(content));
      case ROW -> table.add(RowDigest.decode(content));
      case COUNTS -> table.add(SourceCounts.decode(content));
      case OBSTACLE -> table.giveUp(new UnverifiableException(new String(content, UTF_8)));
      case TEMPORARY_OBSTACLE ->
          table.giveUp(UnverifiableException.forNow(new String(content, UTF_8)));
    }
  }
}
