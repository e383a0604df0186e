package dev.beamcdc.launcher.privacy;

import static dev.beamcdc.launcher.privacy.Category.NATIONAL_ID;
import static org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit.LUHN_CHECK_DIGIT;
import static org.apache.commons.validator.routines.checkdigit.VerhoeffCheckDigit.VERHOEFF_CHECK_DIGIT;

import com.google.common.base.CharMatcher;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.validator.routines.CreditCardValidator;
import org.apache.commons.validator.routines.EmailValidator;
import org.apache.commons.validator.routines.IBANValidator;

/**
 * A way in which personal data is written: a shape, and a test of what has that shape. Every shape
 * has a bounded length, so a search takes linear time.
 */
enum ValueFormat {
  EMAIL(
      Category.EMAIL,
      Proof.ONE,
      "[\\p{L}\\d_][\\p{L}\\d._%+'-]{0,63}@(?:[\\p{L}\\d-]{1,63}\\.){1,8}\\p{L}{2,24}"),
  INTERNATIONAL_PHONE(Category.PHONE, Proof.ONE, "\\+[1-9](?:[ ().-]{0,2}\\d){6,14}"),
  NORTH_AMERICAN_PHONE(
      Category.PHONE, Proof.MOST, "(?:1-)?(?:\\(\\d{3}\\) ?|\\d{3}[-.])\\d{3}[-.]\\d{4}"),
  CARD(
      Category.CARD,
      Proof.MOST,
      "[2-6]\\d{3}(?:\\d{10,15}|(?:[ -]\\d{4}){3}|[ -]\\d{6}[ -]\\d{4,5})"),
  IBAN(
      Category.BANK_ACCOUNT,
      Proof.ONE,
      "(?i)[A-Z]{2}\\d\\d(?:[A-Z\\d]{11,30}|(?: [A-Z\\d]{4}){2,7}(?: [A-Z\\d]{1,3})?)"),
  AMERICAN_ID(NATIONAL_ID, Proof.MOST, "\\d{3}-\\d\\d-\\d{4}"),
  BRAZILIAN_ID(NATIONAL_ID, Proof.MOST, "\\d{3}\\.\\d{3}\\.\\d{3}-\\d\\d"),
  BARE_BRAZILIAN_ID(NATIONAL_ID, Proof.SEVERAL, "\\d{11}"),
  BRITISH_ID(NATIONAL_ID, Proof.MOST, "[A-Z]{2}(?: ?\\d\\d){3} ?[A-Z]"),
  CANADIAN_ID(NATIONAL_ID, Proof.SEVERAL, "[1-79]\\d\\d[ -]?\\d{3}[ -]?\\d{3}"),
  CHINESE_ID(NATIONAL_ID, Proof.MOST, "[1-8]\\d{5}(?:19|20)\\d\\d[01]\\d[0-3]\\d{4}[\\dXx]"),
  FRENCH_ID(
      NATIONAL_ID, Proof.MOST, "[12] ?\\d\\d ?[01]\\d ?(?:\\d\\d|2[AB])(?: ?\\d{3}){2} ?\\d\\d"),
  GERMAN_ID(NATIONAL_ID, Proof.SEVERAL, "[1-9]\\d(?: ?\\d{3}){3}"),
  INDIAN_ID(NATIONAL_ID, Proof.SEVERAL, "[2-9]\\d{3}(?:[ -]?\\d{4}){2}"),
  ITALIAN_ID(NATIONAL_ID, Proof.ONE, "(?i)[A-Z]{6}\\d\\d[A-EHLMPRST]\\d\\d[A-Z][\\dL-V]{3}[A-Z]"),
  SPANISH_ID(NATIONAL_ID, Proof.MOST, "[\\dXYZ]\\d{7}-?[A-Z]");

  /** How many valid values show that a place holds this format. One number in ten passes Luhn. */
  private enum Proof {
    ONE,
    /** Most of those that have the shape. */
    MOST,
    /** Most of those that have the shape, and at least three. */
    SEVERAL
  }

  /** A part of a text that has a format's shape. */
  record Match(ValueFormat format, String text, boolean valid) {}

  private static final int SHORTEST = 6;
  private static final int FEWEST_DIGITS = 6;
  private static final int SHORTEST_IBAN = 15;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SEPARATOR = CharMatcher.anyOf(" .-");
  private static final CreditCardValidator CARDS = CreditCardValidator.genericCreditCardValidator();
  private static final Pattern RESERVED_DOMAIN = Pattern.compile(".*\\.(?:example|test|local)");
  private static final Pattern ISSUED_SSN =
      Pattern.compile("(?!000|666|9)\\d{3}(?!00)\\d\\d(?!0000)\\d{4}");
  private static final Pattern ISSUED_NINO =
      Pattern.compile("(?!BG|GB|KN|NK|NT|TN|ZZ)[^DFIQUV][^DFIOQUV]\\d{6}[A-D]");

  final Category category;
  private final Proof proof;

  @SuppressWarnings("ImmutableEnumChecker") // A Pattern is immutable.
  private final Pattern shape;

  ValueFormat(Category category, Proof proof, String shape) {
    this.category = category;
    this.proof = proof;
    // A part of a longer word, number or UUID does not count. Chinese puts no spaces between words.
    this.shape =
        Pattern.compile(
            category == Category.EMAIL
                ? "(?<![\\p{L}\\d_])" + shape
                : "(?<![A-Za-z\\d])(?<!\\p{XDigit}-|\\d\\.)(?:"
                    + shape
                    + ")(?![A-Za-z\\d]|[-.]\\d)");
  }

  static List<Match> findIn(String text) {
    if (text.length() < SHORTEST) {
      return List.of();
    }
    boolean hasAt = text.indexOf('@') >= 0;
    boolean hasDigits = DIGIT.countIn(text) >= FEWEST_DIGITS;
    List<Match> matches = new ArrayList<>();
    for (ValueFormat format : values()) {
      if (format == EMAIL ? hasAt : hasDigits) {
        for (Matcher found = format.shape.matcher(text); found.find(); ) {
          matches.add(new Match(format, found.group(), format.accepts(found.group())));
        }
      }
    }
    return matches;
  }

  /** Both counts are of different texts. */
  boolean isShownBy(int valid, int invalid) {
    return switch (proof) {
      case ONE -> valid > 0;
      case MOST -> valid > invalid;
      case SEVERAL -> valid > invalid && valid >= 3;
    };
  }

  private boolean accepts(String text) {
    String bare = SEPARATOR.removeFrom(text).toUpperCase(Locale.ROOT);
    return switch (this) {
      case EMAIL ->
          EmailValidator.getInstance().isValid(text) || RESERVED_DOMAIN.matcher(text).matches();
      case INTERNATIONAL_PHONE, NORTH_AMERICAN_PHONE ->
          PhoneNumberUtil.getInstance().findNumbers(text, "US").iterator().hasNext();
      case CARD -> CARDS.isValid(bare);
      // The shape may have taken in a short word that follows.
      case IBAN ->
          IntStream.rangeClosed(SHORTEST_IBAN, bare.length())
              .anyMatch(end -> IBANValidator.getInstance().isValid(bare.substring(0, end)));
      case AMERICAN_ID -> ISSUED_SSN.matcher(bare).matches();
      case BRAZILIAN_ID, BARE_BRAZILIAN_ID -> NationalIds.isBrazilian(bare);
      case BRITISH_ID -> ISSUED_NINO.matcher(bare).matches();
      case CANADIAN_ID -> LUHN_CHECK_DIGIT.isValid(bare);
      case CHINESE_ID -> NationalIds.isChinese(bare);
      case FRENCH_ID -> NationalIds.isFrench(bare);
      case GERMAN_ID -> NationalIds.isGerman(bare);
      case INDIAN_ID -> VERHOEFF_CHECK_DIGIT.isValid(bare);
      case ITALIAN_ID -> NationalIds.isItalian(bare);
      case SPANISH_ID -> NationalIds.isSpanish(bare);
    };
  }
}
