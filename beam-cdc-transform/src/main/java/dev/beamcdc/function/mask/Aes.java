package dev.beamcdc.function.mask;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.CipherParameters;

/**
 * The JDK's AES as a Bouncy Castle block cipher with a fixed key. Unlike Bouncy Castle's own, it
 * uses the processor's AES instructions. For one thread.
 */
final class Aes implements BlockCipher {
  static final int BLOCK = 16;

  private final Cipher cipher;

  @SuppressWarnings("InsecureCryptoUsage") // ECB is how the JDK offers the bare block function.
  Aes(byte[] key) {
    try {
      cipher = Cipher.getInstance("AES/ECB/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM has no AES", e);
    }
  }

  @Override
  public int processBlock(byte[] in, int inOffset, byte[] out, int outOffset) {
    try {
      return cipher.update(in, inOffset, BLOCK, out, outOffset);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** FF1 calls this for each new tweak, always to encrypt and with the same key. */
  @Override
  public void init(boolean forEncryption, CipherParameters parameters) {}

  @Override
  public void reset() {}

  @Override
  public String getAlgorithmName() {
    return "AES";
  }

  @Override
  public int getBlockSize() {
    return BLOCK;
  }
}
