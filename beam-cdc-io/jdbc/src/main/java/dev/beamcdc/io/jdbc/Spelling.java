package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.types.Variant;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives one text to all the ways of writing a value that a kind of column stores alike. */
enum Spelling {
  EXACT,
  PADDED,
  NUMBER,
  FLOAT,
  DOUBLE,
  /** A date, a time or both, in ISO form or MySQL's. */
  TIME,
  /** MySQL's own JSON type, which sorts keys and keeps fractions as doubles. */
  JSON,
  /** An enum, a set, a UUID or an address of MySQL or MariaDB. */
  LABELS;

  private static final Pattern NUMERAL =
      Pattern.compile("[-+]?(\\d{1,2000}\\.?\\d{0,20000}|\\.\\d{1,20000})([eE][-+]?\\d{1,4})?");
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final String MIDNIGHT = " 00:00:00";

  /** Text that the column would refuse stays as it is. */
  String canonical(String text) {
    return switch (this) {
      case EXACT -> text;
      case PADDED -> CharMatcher.is(' ').trimTrailingFrom(text);
      case NUMBER -> number(text);
      case FLOAT, DOUBLE -> floating(text);
      case TIME -> time(text);
      case JSON -> json(text);
      case LABELS ->
          Splitter.on(',')
              .splitToStream(text.toLowerCase(Locale.ROOT))
              .sorted()
              .collect(joining(","));
    };
  }

  private static String number(String text) {
    boolean isPlain = !text.startsWith("0") && DIGITS.matchesAllOf(text);
    return isPlain || !NUMERAL.matcher(text).matches()
        ? text
        : new BigDecimal(text).stripTrailingZeros().toPlainString();
  }

  /** Adding zero turns -0 into 0, as MySQL may. */
  private String floating(String text) {
    Double number = Doubles.tryParse(text);
    return number == null
        ? text
        : ValueText.of((this == FLOAT ? number.floatValue() : number) + 0.0);
  }

  private static String time(String text) {
    String time = text.replace('T', ' ');
    if (time.contains(".")) {
      time = CharMatcher.is('.').trimTrailingFrom(CharMatcher.is('0').trimTrailingFrom(time));
    }
    return time.endsWith(MIDNIGHT) ? time.substring(0, time.length() - MIDNIGHT.length()) : time;
  }

  private static String json(String text) {
    try {
      return json(Variant.parse(text).json());
    } catch (ValueException e) {
      return text;
    }
  }

  private static String json(JsonNode node) {
    if (node.isObject()) {
      return node.properties().stream()
          .sorted(Map.Entry.comparingByKey())
          .map(it -> it.getKey().length() + ":" + it.getKey() + json(it.getValue()))
          .collect(joining(",", "{", "}"));
    }
    if (node.isArray()) {
      return Streams.stream(node).map(Spelling::json).collect(joining(",", "[", "]"));
    }
    boolean isWhole = node.isIntegralNumber() && node.bigIntegerValue().bitLength() <= Long.SIZE;
    return node.isNumber() && !isWhole ? number(ValueText.of(node.doubleValue())) : node.toString();
  }
}
