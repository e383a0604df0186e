package dev.beamcdc.change;

import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/**
 * Flink CDC's table patterns. Commas separate patterns and dots a name's parts. Each part is a
 * regular expression in which {@code \.} is any character; it must match whole, in any case.
 */
public final class TablePattern {
  private final List<List<Pattern>> alternatives = new ArrayList<>();

  private TablePattern() {}

  /**
   * Reads a pattern.
   *
   * @throws MistakeException if the text is not a valid pattern
   */
  public static TablePattern parse(SourceText source) {
    TablePattern pattern = new TablePattern();
    for (Parts each : split(source)) {
      if (each.patterns().size() > 3) {
        throw mistake(source, each.lastStart(), "a table's name has at most three parts");
      }
      pattern.alternatives.add(each.patterns());
    }
    return pattern;
  }

  static TablePattern of(List<Pattern> parts) {
    TablePattern single = new TablePattern();
    single.alternatives.add(parts);
    return single;
  }

  /** One of the patterns that commas separate, with the offsets of it and of its last part. */
  record Parts(List<Pattern> patterns, int start, int lastStart, int end) {}

  static List<Parts> split(SourceText source) {
    List<Parts> all = new ArrayList<>();
    int first = 0;
    String text = source.text();
    List<Pattern> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    int start = 0;
    int depth = 0;
    boolean inClass = false;
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : ',';
      if (c == '\\' && at + 1 < text.length()) {
        char escaped = text.charAt(++at);
        part.append(escaped == '.' ? "." : "\\" + escaped);
      } else if (at == text.length() || (depth == 0 && !inClass && (c == '.' || c == ','))) {

        parts.add(compile(part.toString().strip(), source, start));
        part.setLength(0);
        if (c == ',') {
          String whole = text.substring(first, at);
          all.add(new Parts(List.copyOf(parts), at - whole.stripLeading().length(), start, at));
          parts.clear();
          first = at + 1;
        }
        start = at + 1;
      } else {
        part.append(c);
        inClass = c == '[' || (inClass && c != ']');
        depth += inClass ? 0 : c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
      }
    }
    return all;
  }

  private static Pattern compile(String regex, SourceText source, int offset) {
    if (regex.isEmpty() || regex.startsWith("*")) {
      throw mistake(source, offset, "expected a name or a pattern; \\.* matches any name");
    }
    try {
      return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    } catch (PatternSyntaxException e) {
      throw mistake(source, offset, "not a regular expression: " + e.getDescription());
    }
  }

  private static MistakeException mistake(SourceText source, int offset, String message) {
    return new MistakeException(source.mistake(offset, message));
  }

  /** Each of the patterns that commas separate, on its own. */
  public List<TablePattern> alternatives() {
    return alternatives.stream().map(TablePattern::of).toList();
  }

  /** For each alternative, the regular expressions of its parts. */
  public List<List<String>> regexes() {
    return alternatives.stream()
        .map(parts -> parts.stream().map(Pattern::pattern).toList())
        .toList();
  }

  public boolean matches(TableId table) {
    return groups(table).isPresent();
  }

  int groupCount() {
    return alternatives.stream().mapToInt(TablePattern::groupCount).sum();
  }

  private static int groupCount(List<Pattern> parts) {
    return parts.stream().mapToInt(part -> part.matcher("").groupCount()).sum();
  }

  /**
   * The table's name, then what each group holds, from left to right; nothing unless it matches.
   */
  Optional<List<String>> groups(TableId table) {
    List<String> groups = new ArrayList<>(List.of(table.toString()));
    boolean found = false;
    for (List<Pattern> parts : alternatives) {
      List<Matcher> matched = found ? List.of() : match(parts, table);
      found |= !matched.isEmpty();
      groups.addAll(Collections.nCopies(matched.isEmpty() ? groupCount(parts) : 0, ""));
      for (Matcher part : matched) {
        for (int group = 1; group <= part.groupCount(); group++) {
          groups.add(Objects.toString(part.group(group), ""));
        }
      }
    }
    return found ? Optional.of(groups) : Optional.empty();
  }

  private static List<Matcher> match(List<Pattern> parts, TableId table) {
    Matcher whole = parts.get(0).matcher(table.toString());
    if (parts.size() == 1 && whole.matches()) {
      return List.of(whole);
    }
    int skipped = table.parts().size() - parts.size();
    List<Matcher> matchers =
        IntStream.range(0, skipped < 0 ? 0 : parts.size())
            .mapToObj(i -> parts.get(i).matcher(table.parts().get(skipped + i)))
            .toList();
    return matchers.stream().allMatch(Matcher::matches) ? matchers : List.of();
  }
}
