package dev.beamcdc.syntax.yaml;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.error.Redaction;
import dev.beamcdc.syntax.Mistake;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The environment variables behind {@code ${NAME}}. It remembers the values that it gave out, to
 * keep them out of messages.
 */
public final class Variables {
  private final Map<String, String> environment;
  private final Map<String, Use> usesByValue = new ConcurrentHashMap<>();

  private record Use(String name, boolean isPassword) {}

  public Variables(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  Optional<String> lookUp(String name, boolean isPassword) {
    Optional<String> value = Optional.ofNullable(environment.get(name));
    // A value with two uses is shown under its other name, so that none learns it is the password.
    value
        .filter(text -> !text.isBlank())
        .ifPresent(
            text ->
                usesByValue.merge(
                    text, new Use(name, isPassword), (old, use) -> use.isPassword() ? old : use));
    return value;
  }

  /** The text with {@code ${NAME}} in place of each value that was looked up. */
  public String conceal(String text) {
    if (usesByValue.isEmpty()) {
      return text;
    }
    String anyValue =
        usesByValue.keySet().stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(
                value ->
                    useOf(value).isPassword()
                        ? Redaction.passwordPattern(value)
                        : Redaction.valuePattern(value))
            .collect(Collectors.joining("|"));
    return Pattern.compile(anyValue)
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement("${" + useOf(found.group()).name() + "}"));
  }

  private Use useOf(String value) {
    return requireNonNull(usesByValue.get(value));
  }

  /** The excerpt is left alone: it shows the file as it was written. */
  public Mistake conceal(Mistake mistake) {
    return new Mistake(
        mistake.origin(),
        mistake.line(),
        mistake.column(),
        conceal(mistake.message()),
        mistake.excerpt());
  }
}
