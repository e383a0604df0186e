package dev.beamcdc.function.mask;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ff1Test {
  private static final String KEY =
      "2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94";

  /** Samples 1 to 3 and 7 to 9 of NIST's examples for SP 800-38G. */
  @ParameterizedTest
  @CsvSource({
    "128, 10, '', 0123456789, 2433477484",
    "128, 10, 39383736353433323130, 0123456789, 6124200773",
    "128, 36, 3737373770717273373737, 0123456789abcdefghi, a9tv40mll9kdu509eum",
    "256, 10, '', 0123456789, 6657667009",
    "256, 10, 39383736353433323130, 0123456789, 1001623463",
    "256, 36, 3737373770717273373737, 0123456789abcdefghi, xs8a0azh2avyalyzuwd"
  })
  void givesNistsSamples(int keyBits, int radix, String tweak, String plain, String encrypted) {
    var ff1 = new Ff1(HexFormat.of().parseHex(KEY, 0, keyBits / 4));
    assertArrayEquals(
        digits(encrypted), ff1.encrypt(radix, HexFormat.of().parseHex(tweak), digits(plain)));
  }

  private static byte[] digits(String text) {
    byte[] digits = new byte[text.length()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (byte) Character.digit(text.charAt(i), 36);
    }
    return digits;
  }
}
