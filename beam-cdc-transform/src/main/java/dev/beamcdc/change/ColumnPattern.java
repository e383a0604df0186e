package dev.beamcdc.change;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A {@link TablePattern}, a dot, and a pattern for a column's name.
 *
 * @param offset where it begins in its list
 * @param text as it was written
 */
@Internal
public record ColumnPattern(TablePattern table, Pattern column, int offset, String text) {
  /** Reads patterns that commas separate. */
  static List<ColumnPattern> parseAll(SourceText source) {
    List<ColumnPattern> patterns = new ArrayList<>();
    for (TablePattern.Parts each : TablePattern.split(source)) {
      int last = each.patterns().size() - 1;
      if (last < 1 || last > 3) {
        throw new MistakeException(
            source.mistake(
                each.start(),
                "write a table, a dot and a column, as in customers.email; \\.*.email is that"
                    + " column of every table"));
      }
      // A variable's value may be a secret.
      String text =
          source.variables().isEmpty()
              ? source.text().substring(each.start(), each.end()).strip()
              : source.toString();
      patterns.add(
          new ColumnPattern(
              TablePattern.of(each.patterns().subList(0, last)),
              each.patterns().get(last),
              each.start(),
              text));
    }
    return List.copyOf(patterns);
  }

  public boolean matchesName(String name) {
    return column.matcher(name).matches();
  }
}
