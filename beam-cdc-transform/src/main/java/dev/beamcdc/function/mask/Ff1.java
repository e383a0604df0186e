package dev.beamcdc.function.mask;

import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** Format-preserving encryption by FF1 (NIST SP 800-38G), from Bouncy Castle. For one thread. */
final class Ff1 {
  /** The standard allows no domain of fewer than a million values. */
  static final int FEWEST_BITS = 20;

  private final KeyParameter key;
  private final FPEFF1Engine engine;

  Ff1(byte[] key) {
    this.key = new KeyParameter(key);
    this.engine = new FPEFF1Engine(new Aes(key));
  }

  byte[] encrypt(int radix, byte[] tweak, byte[] digits) {
    engine.init(true, new FPEParameters(key, radix, tweak));
    byte[] encrypted = new byte[digits.length];
    engine.processBlock(digits, 0, digits.length, encrypted, 0);
    return encrypted;
  }
}
