package dev.beamcdc.function.mask;

import java.nio.ByteBuffer;

/**
 * The swap-or-not shuffle of Hoang, Morris and Rogaway, for domains that are too small for FF1. AES
 * gives each round's key and coin. For one thread.
 */
final class SwapOrNot {
  /** Six for each bit of the largest domain. */
  private static final int ROUNDS = 120;

  /** In a block, this stands where a coin's block has a value. */
  private static final int ROUND_KEY = -1;

  private final Aes aes;
  private final ByteBuffer in = ByteBuffer.allocate(Aes.BLOCK);
  private final ByteBuffer out = ByteBuffer.allocate(Aes.BLOCK);

  private final int[] roundKeys = new int[ROUNDS];
  private long lastTweak;
  private int lastSize;

  SwapOrNot(byte[] key) {
    aes = new Aes(key);
  }

  int permute(int value, int size, long tweak) {
    if (size != lastSize || tweak != lastTweak) {
      for (int round = 0; round < ROUNDS; round++) {
        roundKeys[round] = Math.floorMod(random(tweak, round, ROUND_KEY), size);
      }
      lastSize = size;
      lastTweak = tweak;
    }
    int current = value;
    for (int round = 0; round < ROUNDS; round++) {
      int partner = roundKeys[round] - current;
      partner += partner < 0 ? size : 0;
      int coin = (int) random(tweak, round, Math.max(current, partner)) & 1;
      current += coin * (partner - current);
    }
    return current;
  }

  private long random(long tweak, int round, int value) {
    in.putLong(0, tweak).putInt(8, round).putInt(12, value);
    aes.processBlock(in.array(), 0, out.array(), 0);
    return out.getLong(0);
  }
}
