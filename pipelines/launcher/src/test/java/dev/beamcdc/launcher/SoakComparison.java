package dev.beamcdc.launcher;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Holds a sink to what the rules gave as queries, at a moment when nobody wrote. */
final class SoakComparison {
  private static final int MOST_ROWS_SHOWN = 10;

  private final Map<String, QueryResult> expected;
  private final SoakSink sink;

  SoakComparison(SoakSource source, SoakSink sink) throws SQLException {
    this.expected = source.expected();
    this.sink = sink;
  }

  /** For each table that differs now, its first missing and extra rows, which show their keys. */
  Map<String, String> differences() throws SQLException {
    return differences(expected.keySet());
  }

  Map<String, String> differences(Iterable<String> tables) throws SQLException {
    Map<String, String> differences = new TreeMap<>();
    for (String table : tables) {
      QueryResult query = expected.get(table);
      Multiset<String> wanted = HashMultiset.create(query.show(query.rows(), null, sink::spelling));
      Multiset<String> found =
          HashMultiset.create(query.show(sink.rows(table), null, sink::spelling));
      List<String> rows = new ArrayList<>();
      Multisets.difference(wanted, found).forEach(row -> rows.add("\n  missing " + row));
      Multisets.difference(found, wanted).forEach(row -> rows.add("\n  extra   " + row));
      if (!rows.isEmpty()) {
        rows.sort(Comparator.comparing(row -> row.substring(row.indexOf('{'))));
        String shown = String.join("", rows.subList(0, Math.min(MOST_ROWS_SHOWN, rows.size())));
        differences.put(table, rows.size() + " rows" + shown.replaceAll("x{99,}", "x...") + "\n");
      }
    }
    return differences;
  }
}
