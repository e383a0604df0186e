package dev.beamcdc.launcher.privacy;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.change.TableId;
import dev.beamcdc.launcher.privacy.TableScan.FlaggedColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes proposed masks as YAML. Columns that foreign keys link all get the same one. */
final class MaskBlock {
  private record Column(TableId table, String name) {}

  private MaskBlock() {}

  static List<String> lines(List<FlaggedColumn> flagged, List<ForeignKey> keys) {
    SetMultimap<Column, Column> links = links(keys);
    Map<Column, String> masks = new LinkedHashMap<>();
    for (FlaggedColumn each : flagged) {
      var column = new Column(each.table(), each.name());
      String mask = links.containsKey(column) ? each.mask().oneToOne() : each.mask().plausible();
      for (Deque<Column> pending = new ArrayDeque<>(List.of(column)); !pending.isEmpty(); ) {
        Column next = pending.pop();
        if (masks.putIfAbsent(next, mask) == null) {
          pending.addAll(links.get(next));
        }
      }
    }
    SetMultimap<String, String> patterns = LinkedHashMultimap.create();
    masks.forEach((column, mask) -> patterns.put(mask, pattern(column)));
    List<String> lines = new ArrayList<>(List.of("mask:"));
    patterns
        .asMap()
        .forEach(
            (mask, columns) -> {
              add(lines, "  - column:", String.join(",\n", columns));
              add(lines, "    with:", mask.replace(", '$", ",\n'$"));
            });
    return lines;
  }

  /** Text that YAML could misread goes into a block, where nothing needs quoting. */
  private static void add(List<String> lines, String key, String text) {
    if (text.matches("[A-Za-z_][\\w.,'()>\\\\{} -]*") && !text.equals("NULL")) {
      lines.add(key + " " + text);
    } else {
      lines.add(key + " >-");
      text.lines().forEach(line -> lines.add("      " + line));
    }
  }

  private static SetMultimap<Column, Column> links(List<ForeignKey> keys) {
    SetMultimap<Column, Column> links = LinkedHashMultimap.create();
    for (ForeignKey key : keys) {
      for (int i = 0; i < key.columns().size(); i++) {
        var child = new Column(key.table(), key.columns().get(i));
        var parent = new Column(key.parent(), key.parentColumns().get(i));
        links.put(child, parent);
        links.put(parent, child);
      }
    }
    return links;
  }

  private static String pattern(Column column) {
    return Stream.concat(column.table().parts().stream(), Stream.of(column.name()))
        .map(name -> name.codePoints().mapToObj(MaskBlock::literal).collect(joining()))
        .collect(joining("."));
  }

  private static String literal(int character) {
    return Character.isLetterOrDigit(character) || character == '_' || character == '-'
        ? Character.toString(character)
        : "\\x{" + Integer.toHexString(character) + "}";
  }
}
