package dev.beamcdc.function;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.beamcdc.annotation.Internal;
import java.io.Serializable;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * The secret of the keyed masking functions. Each purpose gets a key of its own from it, by HKDF
 * with SHA-256 (RFC 5869). The user's text is not kept.
 */
@Internal
public final class MaskKey implements Serializable {
  private static final long serialVersionUID = 1;

  /** 128 bits, if the key is written in hexadecimal. */
  private static final int SHORTEST = 32;

  static final String HOW_TO_MAKE = "`openssl rand -hex 32` makes one";

  private final byte[] extracted;

  /** White space around the key is ignored, since a secret from a file often ends in a newline. */
  MaskKey(String text) {
    checkArgument(text != null, "the mask key is null");
    String key = text.strip();
    checkArgument(
        key.length() >= SHORTEST,
        "the mask key must have at least %s characters; %s",
        SHORTEST,
        HOW_TO_MAKE);
    extracted = hmac("beam-cdc mask-key".getBytes(UTF_8), key);
  }

  /** 32 bytes that reveal nothing about the key of any other purpose. */
  public byte[] derive(String purpose) {
    return hmac(extracted, purpose + "\1");
  }

  /** A one-way value that may be stored, to notice another key later. It is never 0. */
  public long checkValue() {
    return Longs.fromByteArray(derive("check value")) | 1;
  }

  private static byte[] hmac(byte[] key, String message) {
    return Hashing.hmacSha256(key).hashString(message, UTF_8).asBytes();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MaskKey that && MessageDigest.isEqual(extracted, that.extracted);
  }

  /** A constant, because default {@code toString} methods print hash codes. */
  @Override
  public int hashCode() {
    return 1;
  }

  @Override
  public String toString() {
    return "(hidden)";
  }
}
