package dev.beamcdc.function.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.BaseEncoding;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Term;
import dev.beamcdc.syntax.NearestName;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What FAKE can make. A keyed hash of the value chooses the words. */
enum FakeKind {
  NAME,
  FIRST_NAME,
  LAST_NAME,
  EMAIL,
  PHONE,
  ADDRESS,
  CITY,
  COMPANY;

  /** Reserved by RFC 2606. */
  private static final List<String> DOMAINS = List.of("example.com", "example.net", "example.org");

  /** Those that the North American plan allows. In each, 555-0100 to 555-0199 are for fiction. */
  private static final List<Integer> AREA_CODES =
      IntStream.range(200, 1000).filter(it -> it % 100 != 11 && it % 100 < 90).boxed().toList();

  private static final BaseEncoding TAG = BaseEncoding.base32().lowerCase();

  /** 70 bits. With the names and the domain, an address is one of more than 2^90. */
  private static final int TAG_LENGTH = 14;

  static FakeKind of(Term kind) {
    List<String> labels = Arrays.stream(values()).map(FakeKind::label).toList();
    String given = kind.literalValue() instanceof String text ? Ascii.toLowerCase(text) : "";
    if (!labels.contains(given)) {
      throw new BindException(
          kind,
          "the kind must be one of '"
              + String.join("', '", labels)
              + "', written as a literal"
              + NearestName.hint(given, labels));
    }
    return values()[labels.indexOf(given)];
  }

  String label() {
    return Ascii.toLowerCase(name());
  }

  /** Draws again if the result happens to be the value itself. */
  String fake(Hmac hmac, String value) {
    byte[] bytes = value.getBytes(UTF_8);
    for (int draw = 0; ; draw++) {
      String fake = from(hmac.of(draw, bytes));
      if (!Ascii.equalsIgnoreCase(fake, value)) {
        return fake;
      }
    }
  }

  private String from(ByteBuffer random) {
    return switch (this) {
      case NAME -> FIRST_NAME.from(random) + " " + LAST_NAME.from(random);
      case FIRST_NAME -> pick(random, WordLists.FIRST_NAMES);
      case LAST_NAME -> pick(random, WordLists.LAST_NAMES);
      case EMAIL ->
          pick(random, WordLists.EMAIL_FIRST_NAMES)
              + "."
              + pick(random, WordLists.EMAIL_LAST_NAMES)
              + "."
              + tag(random)
              + "@"
              + pick(random, DOMAINS);
      case PHONE -> "+1" + pick(random, AREA_CODES) + "5550" + (100 + below(random, 100));
      case ADDRESS ->
          (1 + below(random, 9999))
              + " "
              + LAST_NAME.from(random)
              + " "
              + pick(random, WordLists.STREET_SUFFIXES);
      case CITY ->
          (below(random, 2) == 0 ? pick(random, WordLists.CITY_PREFIXES) + " " : "")
              + FIRST_NAME.from(random)
              + pick(random, WordLists.CITY_SUFFIXES);
      case COMPANY ->
          LAST_NAME.from(random)
              + "-"
              + LAST_NAME.from(random)
              + " "
              + pick(random, WordLists.COMPANY_SUFFIXES);
    };
  }

  /** From the hash's last bytes, which choose no word. */
  private static String tag(ByteBuffer random) {
    byte[] last = new byte[10];
    random.get(random.limit() - last.length, last);
    return TAG.encode(last).substring(0, TAG_LENGTH);
  }

  private static <T> T pick(ByteBuffer random, List<T> choices) {
    return choices.get(below(random, choices.size()));
  }

  private static int below(ByteBuffer random, int bound) {
    return Integer.remainderUnsigned(random.getInt(), bound);
  }
}
