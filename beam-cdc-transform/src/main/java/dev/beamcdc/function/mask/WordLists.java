package dev.beamcdc.function.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Datafaker's English words, which the build copies into this package from one fixed release. */
final class WordLists {
  private static final Map<?, ?> NAMES = file("name");
  private static final Map<?, ?> ADDRESSES = file("address");

  static final List<String> FIRST_NAMES = words(NAMES, "male_first_name", "female_first_name");
  static final List<String> LAST_NAMES = words(NAMES, "last_name");
  static final List<String> STREET_SUFFIXES = words(ADDRESSES, "street_suffix");
  static final List<String> CITY_PREFIXES = words(ADDRESSES, "city_prefix");
  static final List<String> CITY_SUFFIXES = words(ADDRESSES, "city_suffix");
  static final List<String> COMPANY_SUFFIXES = words(file("company"), "suffix");
  static final List<String> EMAIL_FIRST_NAMES = forEmail(FIRST_NAMES, 8);
  static final List<String> EMAIL_LAST_NAMES = forEmail(LAST_NAMES, 10);

  private WordLists() {}

  private static Map<?, ?> file(String name) {
    try {
      String text =
          Resources.toString(Resources.getResource(WordLists.class, "en/" + name + ".yml"), UTF_8);
      var block = (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(text);
      for (String key : List.of("en", "faker", name)) {
        block = (Map<?, ?>) requireNonNull(block.get(key));
      }
      return block;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> words(Map<?, ?> file, String... keys) {
    return Arrays.stream(keys)
        .flatMap(key -> ((List<?>) requireNonNull(file.get(key))).stream())
        .map(String.class::cast)
        .distinct()
        .toList();
  }

  private static List<String> forEmail(List<String> names, int longest) {
    return names.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .filter(name -> name.length() <= longest)
        .filter(name -> name.chars().allMatch(letter -> letter >= 'a' && letter <= 'z'))
        .toList();
  }
}
