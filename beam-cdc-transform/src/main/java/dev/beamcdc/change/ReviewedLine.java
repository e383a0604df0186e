package dev.beamcdc.change;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.Mistakes;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One line of a file of {@link ReviewedColumns}.
 *
 * @param table the last parts of a table's name; none for a blank line or a comment
 * @param text the line as it was written, with its comment
 */
@Internal
public record ReviewedLine(List<String> table, String column, String text) {
  /** Stands for an unquoted {@code *}. No database allows it in a name. */
  private static final char WILDCARD = '\0';

  private static final String NAME_CHARACTERS = "\\p{L}\\p{M}\\p{N}_$-";
  private static final Pattern PLAIN = Pattern.compile("[" + WILDCARD + NAME_CHARACTERS + "]+");
  private static final Pattern PART =
      Pattern.compile("([*" + NAME_CHARACTERS + "]++)|\"(?:[^\"\\\\]|\\\\.)++\"");
  private static final CharMatcher BLANK = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FORM =
      "write one schema.table.column on each line, with double quotes around an odd name and #"
          + " before a comment";

  /** A line for a column, under a table's name or under another line's {@link #table}. */
  public static ReviewedLine of(List<String> table, String column) {
    String text =
        Stream.concat(table.stream(), Stream.of(column))
            .map(
                name ->
                    PLAIN.matcher(name).matches()
                        ? name.replace(WILDCARD, '*')
                        : String.valueOf(JsonValues.toJson(name, DataType.STRING)))
            .collect(joining("."));
    return new ReviewedLine(table, column, text);
  }

  static List<ReviewedLine> parseAll(String origin, String text) {
    var mistakes = new Mistakes();
    List<ReviewedLine> lines = new ArrayList<>();
    int number = 0;
    for (String line : text.lines().map(BLANK::trimFrom).toList()) {
      var source = new SourceText(line, origin, ++number, line, 0);
      if (!mistakes.isFull()) {
        mistakes.attempt(() -> parse(source)).ifPresent(lines::add);
      }
    }
    mistakes.throwIfAny();
    return lines;
  }

  private static ReviewedLine parse(SourceText source) {
    String line = source.text();
    if (line.isEmpty() || line.startsWith("#")) {
      return new ReviewedLine(List.of(), "", line);
    }
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(line);
    int at = -1;
    do {
      if (!part.region(++at, line.length()).lookingAt()) {
        throw new MistakeException(source.mistake(at, FORM));
      }
      parts.add(
          part.group(1) != null ? part.group().replace('*', WILDCARD) : unquote(source, part));
      at = part.end();
    } while (line.startsWith(".", at));
    String rest = BLANK.trimFrom(line.substring(at));
    int last = parts.size() - 1;
    if (last < 1 || last > 3 || !(rest.isEmpty() || rest.startsWith("#"))) {
      throw new MistakeException(source.mistake(rest.isEmpty() ? 0 : at, FORM));
    }
    if (parts.get(last).indexOf(WILDCARD) >= 0) {
      throw new MistakeException(
          source.mistake(
              part.start(), "* would let new columns through unreviewed; list each column"));
    }
    return new ReviewedLine(List.copyOf(parts.subList(0, last)), parts.get(last), line);
  }

  private static String unquote(SourceText source, Matcher part) {
    try {
      return JSON.readValue(part.group(), String.class);
    } catch (JsonProcessingException e) {
      throw new MistakeException(
          source.mistake(
              part.start(), "write a quoted name as in JSON, with \\\\ for a backslash"));
    }
  }

  public boolean namesColumn() {
    return !table.isEmpty();
  }

  public boolean hasWildcard() {
    return table.stream().anyMatch(part -> part.indexOf(WILDCARD) >= 0);
  }

  /** The form in which names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether a line's {@link #table} stands for this one. */
  public static boolean matches(List<String> pattern, TableId table) {
    int skipped = table.parts().size() - pattern.size();
    return skipped >= 0
        && IntStream.range(0, pattern.size())
            .allMatch(i -> matches(fold(pattern.get(i)), fold(table.parts().get(skipped + i))));
  }

  private static boolean matches(String pattern, String name) {
    List<String> pieces = Splitter.on(WILDCARD).splitToList(pattern);
    if (pieces.size() == 1 || !name.startsWith(pieces.get(0))) {
      return pattern.equals(name);
    }
    int at = pieces.get(0).length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      at = name.indexOf(piece, at);
      if (at < 0) {
        return false;
      }
      at += piece.length();
    }
    return name.substring(at).endsWith(pieces.get(pieces.size() - 1));
  }
}
