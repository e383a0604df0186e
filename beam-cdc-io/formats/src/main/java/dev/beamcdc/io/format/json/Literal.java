package dev.beamcdc.io.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.types.ValueException;
import java.util.Arrays;

/** Bytes that events repeat. Most are so short that two longs compare or copy them. */
public class Literal {
  /** How many bytes an array must have from where a literal is sought or put. */
  static final int ROOM = 2 * Long.BYTES;

  final byte[] bytes;
  final int length;
  private final long first;
  private final long second;
  private final long firstMask;
  private final long secondMask;

  Literal(byte[] bytes) {
    this.bytes = bytes;
    length = bytes.length;
    byte[] padded = Arrays.copyOf(bytes, ROOM);
    first = Words.get(padded, 0);
    second = Words.get(padded, Long.BYTES);
    firstMask = Words.mask(length);
    secondMask = Words.mask(length - Long.BYTES);
  }

  /** Refuses half of a surrogate pair, which would become a question mark. */
  public static Literal of(String json) {
    if (!UTF_8.newEncoder().canEncode(json)) {
      throw new ValueException("a name holds half of a surrogate pair, which UTF-8 cannot");
    }
    return new Literal(json.getBytes(UTF_8));
  }

  public static Literal of(Bytes json) {
    return new Literal(json.copy().array());
  }

  final void copyTo(byte[] out, int at) {
    if (length <= ROOM) {
      Words.set(out, at, first);
      Words.set(out, at + Long.BYTES, second);
    } else {
      System.arraycopy(bytes, 0, out, at, length);
    }
  }

  final boolean isAt(byte[] text, int at, int end) {
    long differences =
        ((Words.get(text, at) & firstMask) ^ first)
            | ((Words.get(text, at + Long.BYTES) & secondMask) ^ second);
    return differences == 0
        && length <= end - at
        && (length <= ROOM || Arrays.equals(text, at + ROOM, at + length, bytes, ROOM, length));
  }
}
