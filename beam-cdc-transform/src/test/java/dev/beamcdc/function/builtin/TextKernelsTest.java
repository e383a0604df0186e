package dev.beamcdc.function.builtin;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.eval.RuleRun;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The code that stands in for the JDK's gives what the JDK does. */
class TextKernelsTest {
  @Test
  void changesTheCaseOfEveryCharacter() {
    for (int unit = 0; unit <= Character.MAX_VALUE; unit++) {
      String text = "aÉ" + (char) unit;
      assertEquals(text.toUpperCase(Locale.ROOT), LetterCase.UPPER.of(text));
      assertEquals(text.toLowerCase(Locale.ROOT), LetterCase.LOWER.of(text));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"})
  void writesHashesInHexadecimal(String algorithm) throws NoSuchAlgorithmException {
    var digest = new HexDigest(algorithm);
    for (int length = 0; length < 200; length++) {
      byte[] value = "x".repeat(length).getBytes(StandardCharsets.UTF_8);
      assertEquals(
          HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(value)),
          digest.of(value));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 63, 64, 200})
  void makesDistinctUuidsOfVersion4(int batchSize) {
    List<UUID> uuids =
        RuleRun.of("n INT", "UUID() AS u")
            .inBatchesOf(batchSize)
            .on(Collections.nCopies(400, List.of(1)))
            .stream()
            .map(json -> UUID.fromString(json.replace("\"", "")))
            .toList();
    assertEquals(
        400,
        uuids.stream()
            .distinct()
            .filter(uuid -> uuid.version() == 4 && uuid.variant() == 2)
            .count());
  }
}
