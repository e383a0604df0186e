package dev.beamcdc.launcher.privacy;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells what a column or a field holds from its name. A name's last words say what it is, so {@code
 * billing_email} is an e-mail address and {@code email_sent_at} is none.
 */
final class PersonalNames {
  private static final Splitter WORDS =
      Splitter.on(
              Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})"))
          .omitEmptyStrings();

  /** Without the separators between their words. */
  private static final Map<String, Category> TERMS = new HashMap<>();

  static {
    define(Category.EMAIL, "email emailaddress emailaddr emailid mailaddress");
    define(Category.PHONE, "phone telephone tel mobile cellphone fax msisdn");
    define(Category.CARD, "creditcard debitcard cardnumber cardnum cardno ccnumber ccnum cvv cvc");
    define(Category.BANK_ACCOUNT, "iban bankaccount");
    define(
        Category.NATIONAL_ID,
        "ssn socialsecurity nationalid nationalinsurance nino passport taxpayerid driverlicense"
            + " driverslicense drivinglicence aadhaar cpf dni codicefiscale steuerid pesel bsn");
    define(Category.NAME, "fullname cardholder nameoncard");
    define(Category.FIRST_NAME, "firstname givenname forename middlename fname vorname");
    define(Category.LAST_NAME, "lastname familyname surname maidenname lname nachname");
    define(Category.USER_NAME, "username nickname");
    define(Category.ADDRESS, "address addr street streetname");
    define(Category.BIRTH_DATE, "birthdate birthday dateofbirth dob bornon");
    define(Category.IP_ADDRESS, "ip ipaddress ipaddr remoteaddr remoteaddress");
    define(Category.PASSWORD, "password passwd pwd passwordhash passworddigest");
  }

  /** Terms that are also recognised at the end of a word, as in {@code customeremail}. */
  private static final Pattern RUN_TOGETHER =
      Pattern.compile(
          ".+?((?<!voic)email(?:address)?|(?<=home|work|mobile|contact|customer|office)phone"
              + "|phone(?=number)|(?:first|last|sur)name|birthdate)(?:number)?");

  private static final Pattern NUMBER_SUFFIX = Pattern.compile("(?<=.{3})(number|no)$");

  /** Last words that do not change what a name means. */
  private static final Set<String> QUALIFIERS =
      setOf(
          "number no num nr line list value text raw normalized lower home work office primary"
              + " secondary alt old new");

  /** First words of flags and counts. */
  private static final Set<String> NOT_DATA =
      setOf("is has can allow use show send notify verify require num count total max min");

  /** What else has an address or a full name. */
  private static final Set<String> THINGS =
      setOf(
          "mac web url server host wallet contract token memory network bind listen base file table"
              + " class repo repository product");

  private static final Set<String> PEOPLE =
      setOf(
          "customer user person people employee staff contact member patient student guest buyer"
              + " recipient sender passenger applicant candidate subscriber holder payer payee"
              + " beneficiary author spouse");

  /** Words that are common in documents' keys, and are nobody's data. */
  private static final Set<String> STRUCTURE =
      setOf(
          "about account action actor additional admin after alternate answer attribute backup bank"
              + " bcc before bill billing bio body business by card cc change client comment"
              + " company config content context created custom data default delivery description"
              + " detail device display document emergency entry entries event extra field first"
              + " form from full gift header history id identity info instruction invoice item key"
              + " label last link location log login mail main manager memo message meta metadata"
              + " method name note notification option order other owner param parent payload"
              + " payment personal preference profile properties reason receipt record reference"
              + " remark reply request response result setting ship shipping source subject summary"
              + " support tag target tax title to updated");

  private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z][A-Za-z_-]{0,40}\\d?");

  private PersonalNames() {}

  /**
   * @param owner the table or the enclosing field, which tells whose a bare {@code name} is
   */
  static Optional<Category> categoryOf(String owner, String name) {
    List<String> words = words(name);
    if (words.size() > 1 && NOT_DATA.contains(words.get(0))) {
      return Optional.empty();
    }
    for (int end = words.size(); end > 0; end--) {
      Optional<Category> category = endingOf(words.subList(0, end), owner);
      if (category.isPresent() || !isIn(QUALIFIERS, words.get(end - 1))) {
        return category;
      }
    }
    return Optional.empty();
  }

  /** Whether a key is made of well-known words alone, so that printing it shows nobody's data. */
  static boolean isCommon(String key) {
    if (!PLAIN_KEY.matcher(key).matches()) {
      return false;
    }
    List<String> words = words(key);
    return term(String.join("", words)).isPresent()
        || words.stream()
            .allMatch(
                word ->
                    term(word).isPresent()
                        || isIn(QUALIFIERS, word)
                        || isIn(PEOPLE, word)
                        || isIn(STRUCTURE, word));
  }

  private static Optional<Category> endingOf(List<String> words, String owner) {
    for (int start = 0; start < words.size(); start++) {
      Optional<Category> category = term(String.join("", words.subList(start, words.size())));
      if (category.isPresent()) {
        boolean ofThing = start > 0 && isIn(THINGS, words.get(start - 1));
        return category.filter(it -> !ofThing || (it != Category.ADDRESS && it != Category.NAME));
      }
    }
    String last = words.get(words.size() - 1);
    if (last.endsWith("name")) {
      String whose = String.join("_", words).replaceFirst("(display)?_?name$", "");
      List<String> of = words(whose.isEmpty() ? owner : whose);
      if (!of.isEmpty() && isIn(PEOPLE, of.get(of.size() - 1))) {
        return Optional.of(Category.NAME);
      }
    }
    var runTogether = RUN_TOGETHER.matcher(last);
    return runTogether.matches() ? term(runTogether.group(1)) : Optional.empty();
  }

  private static Optional<Category> term(String word) {
    return Optional.ofNullable(TERMS.getOrDefault(word, TERMS.get(singular(word))))
        .or(() -> Optional.ofNullable(TERMS.get(NUMBER_SUFFIX.matcher(word).replaceFirst(""))));
  }

  private static boolean isIn(Set<String> known, String word) {
    return known.contains(word) || known.contains(singular(word));
  }

  private static String singular(String word) {
    return word.substring(
        0, word.length() - (word.endsWith("sses") ? 2 : word.endsWith("s") ? 1 : 0));
  }

  private static List<String> words(String name) {
    return WORDS.splitToStream(name).map(word -> word.toLowerCase(Locale.ROOT)).toList();
  }

  private static void define(Category category, String terms) {
    setOf(terms).forEach(term -> TERMS.put(term, category));
  }

  private static Set<String> setOf(String words) {
    return Set.of(words.split(" ", -1));
  }
}
