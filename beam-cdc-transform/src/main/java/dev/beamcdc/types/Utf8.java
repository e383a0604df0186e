package dev.beamcdc.types;

import dev.beamcdc.annotation.Internal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Bytes as text, without inventing replacement characters. */
@Internal
public final class Utf8 {
  private Utf8() {}

  public static String decode(byte[] bytes) {
    // This is far quicker than a decoder, and is right unless it gives a replacement character.
    String lenient = new String(bytes, StandardCharsets.UTF_8);
    if (lenient.indexOf('\uFFFD') < 0) {
      return lenient;
    }
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new ValueException("the bytes are not UTF-8 text");
    }
  }

  /** For bytes that are known to be ASCII or Latin-1, from {@code start} to the array's end. */
  @SuppressWarnings("deprecation") // The JIT inlines this constructor, but none with a charset.
  public static String decodeAscii(byte[] bytes, int start) {
    return new String(bytes, 0, start, bytes.length - start);
  }
}
