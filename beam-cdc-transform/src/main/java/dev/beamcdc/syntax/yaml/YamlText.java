package dev.beamcdc.syntax.yaml;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.beamcdc.error.Redaction;
import dev.beamcdc.syntax.FilePath;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.yaml.YamlNode.Scalar;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of a key. Whatever cannot be read is refused with a {@link MistakeException}. */
public final class YamlText {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_]\\w*+)(}?)");

  private final YamlFile file;
  private final String key;
  private final Scalar scalar;

  YamlText(YamlFile file, String key, Scalar scalar) {
    this.file = file;
    this.key = key;
    this.scalar = scalar;
  }

  /** The value as it was written, which is safe to show or store. */
  public String written() {
    return scalar.text();
  }

  /** The value, with each {@code ${NAME}} filled in. */
  public String text() {
    return VARIABLE
        .matcher(scalar.text())
        .replaceAll(found -> Matcher.quoteReplacement(valueOf(found)));
  }

  /**
   * The value as text for a parser, whose mistakes then point into the YAML file. A variable inside
   * a string literal cannot end the literal.
   */
  public SourceText source() {
    String template = scalar.text();
    var text = new StringBuilder();
    List<SourceText.Variable> variables = new ArrayList<>();
    int copied = 0;
    boolean inLiteral = false;
    for (Matcher found = VARIABLE.matcher(template); found.find(); copied = found.end()) {
      String between = template.substring(copied, found.start());
      inLiteral ^= CharMatcher.is('\'').countIn(between) % 2 == 1;
      String value = inLiteral ? valueOf(found).replace("'", "''") : valueOf(found);
      int start = text.append(between).length();
      variables.add(new SourceText.Variable(found.group(), start, text.append(value).length()));
    }
    text.append(template, copied, template.length());
    if (!variables.isEmpty() && text.toString().isBlank()) {
      throw refusal("the environment variable " + template.replaceAll("[${}]", "") + " is empty");
    }
    SourceText written = file.lines.source(scalar);
    return new SourceText(
        text.toString(),
        written.origin(),
        written.firstLine(),
        written.written(),
        written.start(),
        variables);
  }

  /**
   * The value as a parser reads it. The message of an {@link IllegalArgumentException} from the
   * parser becomes a mistake that points at the value.
   */
  public <T> T parse(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (MistakeException e) {
      throw e;
    } catch (InvalidPathException e) {
      throw refusal("this is not a valid path: " + e.getReason());
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  /** The value as a path or glob. A relative one starts from this folder. */
  public FilePath path(Path folder) {
    return parse(
        text -> {
          checkArgument(!text.isBlank(), "the path is empty");
          checkArgument(!text.startsWith("~/"), "only a shell expands '~'; write ${HOME} instead");
          return FilePath.of(text).resolveAgainst(folder);
        });
  }

  public boolean flag() {
    return switch (text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw refusal("'" + key + "' must be true or false");
    };
  }

  public int integer(int least, int most) {
    Integer number = Ints.tryParse(text().strip());
    if (number == null || number < least || number > most) {
      throw refusal("'" + key + "' must be a whole number from " + least + " to " + most);
    }
    return number;
  }

  /** The choice that the value names, in any letter case and with {@code -} or {@code _}. */
  public String choice(Collection<String> choices) {
    String given = text().strip();
    return choices.stream()
        .filter(choice -> spelling(choice).equals(spelling(given)))
        .findFirst()
        .orElseThrow(
            () ->
                refusal(
                    "'"
                        + key
                        + "' must be one of "
                        + String.join(", ", choices)
                        + NearestName.hint(given, choices)));
  }

  /** The constant that the value names: {@code table-json} is {@code TABLE_JSON}. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    List<String> names = constants.stream().map(constant -> spelling(constant.name())).toList();
    return constants.get(names.indexOf(choice(names)));
  }

  /** A mistake that points at this value, to be thrown. */
  public MistakeException refusal(String message) {
    return new MistakeException(file.lines.mistake(scalar.start(), message));
  }

  private String valueOf(MatchResult variable) {
    if (!variable.group(1).isEmpty()) {
      return variable.group().substring(1);
    }
    if (variable.group(3).isEmpty()) {
      throw refusal(
          "a variable is written ${NAME}, with no default; write $${ for the characters ${");
    }
    String name = variable.group(2);
    // A label is short, and a long value may hold many variables.
    String before = scalar.text().substring(Math.max(0, variable.start() - 100), variable.start());
    return file.variables
        .lookUp(name, Redaction.precedesPassword(key + ": " + before))
        .orElseThrow(() -> refusal("the environment variable " + name + " is not set"));
  }

  private static String spelling(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
