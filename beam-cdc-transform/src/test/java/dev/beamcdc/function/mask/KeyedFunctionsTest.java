package dev.beamcdc.function.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.hamcrest.Matchers.matchesPattern;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.MaskKey;
import java.io.IOException;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the functions promise for all values. Single results are frozen in the text tables. */
class KeyedFunctionsTest {
  private static final MaskKey KEY = RuleRun.KEYED.requireMaskKey("");

  private final Permutations permutations = Permutations.keyed(KEY, "integer").get();
  private final Scrambler scrambler = Scrambler.keyed(KEY).get();
  private final Random random = new Random(17);

  private static List<String> run(String type, String expression, List<?> values) {
    return run(RuleRun.KEYED, type, expression, values);
  }

  private static List<String> run(Environment in, String type, String expression, List<?> values) {
    return RuleRun.of("x " + type, expression + " AS v")
        .in(in)
        .on(values.stream().map(value -> List.<Object>of(value)).toList())
        .stream()
        .map(json -> json.replace("\"", ""))
        .toList();
  }

  private static String digest(Stream<?> values) {
    String lines = values.map(String::valueOf).collect(Collectors.joining("\n"));
    return Hashing.sha256().hashString(lines, UTF_8).toString().substring(0, 16);
  }

  /** Masked values in users' databases depend on these. Never update a digest. */
  @Test
  void theListsAndAlphabetsAreThoseOfTheFirstRelease() throws IOException {
    assertEquals(
        "af0c0e737b0a02c6 1e6f06c2c930152c 23f6809f5bd3d425 f942117976a36d92 6e5838d0d184ea01"
            + " d6b77559d281979c e41e24a40dabdf4f 799ec04c77e7c730 49ff377ca76cd23e",
        Stream.of(
                WordLists.FIRST_NAMES,
                WordLists.LAST_NAMES,
                WordLists.STREET_SUFFIXES,
                WordLists.CITY_PREFIXES,
                WordLists.CITY_SUFFIXES,
                WordLists.COMPANY_SUFFIXES,
                WordLists.EMAIL_FIRST_NAMES,
                WordLists.EMAIL_LAST_NAMES,
                Resources.readLines(Resources.getResource(Alphabet.class, "alphabets.txt"), UTF_8))
            .map(list -> digest(list.stream()))
            .collect(Collectors.joining(" ")));
  }

  @Test
  void idsAreShuffledAmongThoseWithAsManyDigits() {
    List<Integer> ids = IntStream.rangeClosed(-999, 9999).boxed().toList();
    List<Integer> masked = run("INT", "MASK_ID(x)", ids).stream().map(Integer::valueOf).toList();
    assertEquals(Set.copyOf(ids), Set.copyOf(masked));
    int same = 0;
    int neighbours = 0;
    for (int i = 1; i < ids.size(); i++) {
      assertEquals(ids.get(i).toString().length(), masked.get(i).toString().length());
      same += ids.get(i).equals(masked.get(i)) ? 1 : 0;
      neighbours += masked.get(i) - masked.get(i - 1) == 1 ? 1 : 0;
    }
    assertThat(same + neighbours, lessThan(50));
  }

  @Test
  void largeIdsStayDistinct() {
    List<Long> ids = LongStream.range(8_380_000, 8_390_000).boxed().toList();
    assertThat(Set.copyOf(run("BIGINT", "MASK_ID(x)", ids)), hasSize(ids.size()));
  }

  /** The digest freezes every band. */
  @Test
  void noIdCrossesALimitOfAType() {
    List<BigInteger> limits = new ArrayList<>();
    IntStream.of(7, 8, 15, 16, 23, 24, 31, 32, 63, 64)
        .forEach(bits -> limits.add(BigInteger.TWO.pow(bits)));
    IntStream.range(1, 65).forEach(digits -> limits.add(BigInteger.TEN.pow(digits)));
    List<BigInteger> results = new ArrayList<>();
    for (BigInteger limit : limits) {
      for (int step = -3; step <= 3; step++) {
        BigInteger near = limit.add(BigInteger.valueOf(step));
        for (BigInteger id : List.of(near, near.negate(), near.subtract(near.shiftRight(3)))) {
          BigInteger masked = IntegerIds.mask(permutations, id);
          assertEquals(id.toString().length(), masked.toString().length());
          for (int bits : new int[] {7, 15, 23, 31, 63}) {
            assertEquals(id.bitLength() <= bits, masked.bitLength() <= bits, "signed " + id);
            assertTrue(
                id.signum() < 0 || (id.bitLength() <= bits + 1) == (masked.bitLength() <= bits + 1),
                "unsigned " + id);
          }
          results.add(masked);
        }
      }
    }
    assertEquals("e93fe84f69af531a", digest(results.stream()));
  }

  @Test
  void anIntKeyLeavesRoomForNewRows() {
    for (int i = 0; i < 500; i++) {
      var id = BigInteger.valueOf(1_000_000_000 + random.nextInt(600_000_000));
      assertThat(IntegerIds.mask(permutations, id).longValue(), lessThan(3L << 29));
    }
  }

  @Test
  void uuidsThatDifferInOneBitGiveValidAndDistinctOnes() {
    UUID first = UUID.fromString("018f4e2a-7c3b-7d41-9a5e-0123456789ab");
    Set<String> masked = new HashSet<>();
    for (int bit = 0; bit < 128; bit++) {
      var id =
          new UUID(
              first.getMostSignificantBits() ^ (bit < 64 ? 1L << bit : 0),
              first.getLeastSignificantBits() ^ (bit < 64 ? 0 : 1L << (bit - 64)));
      UUID result = UUID.fromString(Uuids.mask(permutations, id.toString()));
      assertEquals(id.version(), result.version());
      assertEquals(id.getLeastSignificantBits() >> 62, result.getLeastSignificantBits() >> 62);
      masked.add(result.toString().substring(24));
    }
    assertThat(masked, hasSize(128));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "name; 30; [A-Z][A-Za-z']+ [A-Z][A-Za-z']+",
        "first_name; 15; [A-Z][A-Za-z']+",
        "last_name; 15; [A-Z][A-Za-z']+",
        "email; 46; [a-z]+\\.[a-z]+\\.[a-z2-7]{14}@example\\.(com|net|org)",
        "phone; 12; \\+1[2-9][0-8][0-9]55501[0-9]{2}",
        "address; 30; [0-9]+ [A-Za-z' ]+",
        "city; 30; [A-Za-z' ]+",
        "company; 40; [A-Za-z' -]+"
      })
  void fakesHaveTheirFormAndAreNeverTheValue(String kind, int longest, String form) {
    List<String> values = new ArrayList<>(WordLists.FIRST_NAMES);
    values.addAll(WordLists.LAST_NAMES);
    List<String> fakes = run("STRING", "FAKE('" + kind + "', x)", values);
    var pattern = matchesPattern(form);
    for (int i = 0; i < values.size(); i++) {
      assertThat(fakes.get(i), pattern);
      assertThat(fakes.get(i).length(), lessThanOrEqualTo(longest));
      assertNotEquals(values.get(i), fakes.get(i));
    }
    assertThat(Set.copyOf(fakes).size(), greaterThan(400));
  }

  /** Under any one key, a last name would draw itself about once in the whole list. */
  @Test
  void aNameThatDrawsItselfDrawsAgain() {
    for (int key = 0; key < 20; key++) {
      var hmac = new Hmac(KEY.derive("trial " + key));
      WordLists.LAST_NAMES.forEach(it -> assertNotEquals(it, FakeKind.LAST_NAME.fake(hmac, it)));
    }
  }

  @Test
  void aBillionAddressesAreUnlikelyToCollide() {
    double names =
        (double) Set.copyOf(WordLists.EMAIL_FIRST_NAMES).size()
            * Set.copyOf(WordLists.EMAIL_LAST_NAMES).size();
    assertThat(1e18 / 2 / (names * 3 * Math.pow(32, 14)), lessThan(1e-9));
    List<String> spellings = List.of("ann@x.org", "Ann@x.org", "ANN@X.ORG", "ann@x.org ");
    assertThat(Set.copyOf(run("STRING", "FAKE('email', x)", spellings)), hasSize(4));
  }

  /** The running JDK's tables are the judge, so a later Unicode's letters are covered too. */
  @Test
  void everyLetterDigitAndMarkHasOthersOfItsSort() {
    for (int character = 0; character <= Character.MAX_CODE_POINT; character++) {
      Alphabet alphabet = Alphabet.of(character);
      if (Character.isAlphabetic(character)
          || Character.isDigit(character)
          || Character.getType(character) == Character.COMBINING_SPACING_MARK) {
        assertNotNull(alphabet, Integer.toHexString(character));
      }
      if (alphabet != null) {
        assertTrue(alphabet.size() > 1);
        assertEquals(character, alphabet.codePointAt(alphabet.indexOf(character)));
        int first = alphabet.codePointAt(0);
        assertEquals(character < 0x80, first < 0x80);
        assertEquals(character < 0x100, first < 0x100);
        assertEquals(Character.charCount(character), Character.charCount(first));
      }
    }
  }

  @Test
  void scramblingKeepsEachCharactersScriptAndCase() {
    String text = "Zoë Müller-Łoś, Иван Петров; Αθηνα 東京 ひらがな 김철수 محمد ٣٤ שלום हिन्दी ไทย 𠮷 😀 42";
    int[] before = text.codePoints().toArray();
    int[] after = scrambler.scramble(text).codePoints().toArray();
    assertEquals(before.length, after.length);
    int same = 0;
    for (int i = 0; i < before.length; i++) {
      assertEquals(Character.UnicodeScript.of(before[i]), Character.UnicodeScript.of(after[i]));
      assertEquals(Character.isUpperCase(before[i]), Character.isUpperCase(after[i]));
      assertEquals(Character.isDigit(before[i]), Character.isDigit(after[i]));
      assertTrue(Alphabet.of(before[i]) != null || before[i] == after[i]);
      same += Alphabet.of(before[i]) != null && before[i] == after[i] ? 1 : 0;
    }
    assertThat(same, lessThan(7));
  }

  @Test
  void scramblingIsOneToOne() {
    for (String prefix : List.of("A-", "0000", "a long start that fills more than one run ")) {
      List<String> texts = IntStream.range(1000, 3000).mapToObj(n -> prefix + n).toList();
      assertThat(Set.copyOf(run("STRING", "SCRAMBLE(x)", texts)), hasSize(texts.size()));
    }
  }

  /** So a key or a unique index that ignores case still holds. */
  @Test
  void scramblingIsTheSameInEitherCase() {
    for (String text :
        List.of("Ab", "McCoy", "𠮷 Ann.Lee-42@Example.org", "Long Text ".repeat(9))) {
      assertEquals(
          scrambler.scramble(text.toUpperCase(Locale.ROOT)),
          scrambler.scramble(text).toUpperCase(Locale.ROOT));
    }
  }

  /** A last run of a few letters would show which texts end alike. */
  @Test
  void theEndOfATextDependsOnItsStartAtEveryLength() {
    for (int length = 1; length < 80; length++) {
      String rest = "a".repeat(length);
      Set<Character> ends = new HashSet<>();
      for (char start = 'a'; start <= 'j'; start++) {
        ends.add(scrambler.scramble(start + rest).charAt(length));
      }
      assertThat(ends.size(), greaterThan(3));
    }
  }

  @Test
  void oneOtherLetterChangesAllOfALongText() {
    String text = "a".repeat(2000);
    String scrambled = scrambler.scramble(text);
    assertEquals(26, scrambled.chars().distinct().count());
    assertEquals(-1, scrambled.indexOf(scrambled.substring(100, 110), 101));
    for (int place : new int[] {0, 1000, 1999}) {
      String other = scrambler.scramble(text.substring(0, place) + "b" + text.substring(place + 1));
      for (int start = 0; start < text.length(); start += 10) {
        assertNotEquals(scrambled.substring(start, start + 10), other.substring(start, start + 10));
      }
    }
  }

  @Test
  void shiftsTakeEveryAmountButZero() {
    List<Integer> subjects = IntStream.range(0, 200).boxed().toList();
    assertEquals(
        Set.of(-3L, -2L, -1L, 1L, 2L, 3L),
        run("INT", "SHIFT_DATE(DATE '2024-03-01', x, 3)", subjects).stream()
            .map(day -> ChronoUnit.DAYS.between(LocalDate.of(2024, 3, 1), LocalDate.parse(day)))
            .collect(Collectors.toSet()));
  }

  @Test
  void resultsDependOnTheKeyAndNotOnTheThread() {
    List<Integer> values = IntStream.range(999_900, 1_000_100).boxed().toList();
    Environment other = Environment.DEFAULT.withMaskKey(RuleRun.MASK_KEY + "2");
    for (String call :
        List.of(
            "MASK_ID(x)",
            "FAKE('email', x)",
            "SCRAMBLE(x)",
            "SHIFT_DATE(DATE '2024-03-01', x, 99)")) {
      List<String> expected = run("INT", call, values);
      assertNotEquals(expected, run(other, "INT", call, values));
      IntStream.range(0, 4)
          .parallel()
          .forEach(i -> assertEquals(expected, run("INT", call, values)));
    }
  }
}
