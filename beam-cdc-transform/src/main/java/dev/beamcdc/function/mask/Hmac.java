package dev.beamcdc.function.mask;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The JDK's HMAC-SHA256 under one key, for many messages. For one thread. */
final class Hmac {
  private static final String ALGORITHM = "HmacSHA256";

  private final Mac mac;

  Hmac(byte[] key) {
    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM has no " + ALGORITHM, e);
    }
  }

  /** 32 bytes. The domain keeps different uses of one key apart. */
  ByteBuffer of(int domain, byte[] message) {
    mac.update((byte) domain);
    return ByteBuffer.wrap(mac.doFinal(message));
  }
}
