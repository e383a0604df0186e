package dev.beamcdc.syntax.yaml;

import dev.beamcdc.syntax.Mistake;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.yaml.YamlNode.LineColumn;
import dev.beamcdc.syntax.yaml.YamlNode.Scalar;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file's lines, for quoting in error messages. Passwords are hidden. */
final class YamlLines {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)((?:password|secret|token|(?:api|mask)[-_.]?key|extra-header|jaas\\.config)[\"']?(?:\\s*+:|=(?!\\s))\\s*+)(?![\"']?\\$\\{)(.+)");

  /** It is also hidden where it shares its line with a rule, and where its colon is missing. */
  private static final Pattern MASK_KEY =
      Pattern.compile(
          "(?im)((?:^|[{,])[ \\t]*+[\"']?mask[-_. ]?key[\"']?(?:[ \\t]*+[:=]| )[ \\t]*+)(?![\"']?\\$\\{)(\"[^\"\\n]*+\"|'[^'\\n]*+'|.[^}\\n]*+)");

  private final String origin;
  private final List<String> lines;

  YamlLines(String origin, String text) {
    this.origin = origin;
    this.lines = List.of(text.split("\n", -1));
  }

  SourceText source(Scalar scalar) {
    int first = scalar.start().line();
    int last = Math.min(scalar.end().line(), lines.size() - 1);
    String written = String.join("\n", lines.subList(first, last + 1));
    return new SourceText(
        scalar.text(), origin, first + 1, withoutMaskKey(written), offset(scalar.start()));
  }

  Mistake mistake(LineColumn place, String message) {
    return mistake(withoutSecret(withoutMaskKey(line(place))), place, message);
  }

  /** Shows the line only as far as the key, since a misspelt key may hold a password. */
  Mistake keyMistake(Scalar key, String message) {
    String line = line(key.start());
    int colon = line.indexOf(':', offset(key.start()));
    return mistake(
        withoutSecret(colon < 0 ? line : line.substring(0, colon + 1)), key.start(), message);
  }

  /** The rest of the line from this place on. */
  String from(LineColumn place) {
    return line(place).substring(offset(place));
  }

  /** The line up to this place. */
  String before(LineColumn place) {
    return line(place).substring(0, offset(place));
  }

  private Mistake mistake(String shown, LineColumn place, String message) {
    int start = Math.min(offset(place), shown.length());
    return new SourceText("", origin, place.line() + 1, shown, start).mistake(0, message);
  }

  private String line(LineColumn place) {
    return place.line() < lines.size() ? lines.get(place.line()) : "";
  }

  private int offset(LineColumn place) {
    String line = line(place);
    return line.offsetByCodePoints(
        0, Math.min(place.column(), line.codePointCount(0, line.length())));
  }

  private static String withoutSecret(String line) {
    Matcher secret = SECRET.matcher(line);
    return secret.find() ? line.substring(0, secret.end(1)) + "(hidden)" : line;
  }

  /** The length stays, so that carets still point at the right place. */
  private static String withoutMaskKey(String text) {
    return MASK_KEY.matcher(text).replaceAll(key -> "$1" + "*".repeat(key.group(2).length()));
  }
}
