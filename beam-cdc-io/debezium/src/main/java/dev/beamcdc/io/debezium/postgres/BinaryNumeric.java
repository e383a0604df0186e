package dev.beamcdc.io.debezium.postgres;

import static dev.beamcdc.io.debezium.postgres.BinaryForm.int2;

import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The server's binary NUMERIC: a count, a weight, a sign, a scale, and groups of four digits. */
final class BinaryNumeric {
  private static final int HEADER_BYTES = 8;
  private static final int NEGATIVE = 0x4000;
  private static final int GROUP_DIGITS = 4;
  private static final int GROUP = 10_000;
  private static final int GROUPS_IN_LONG = 4;

  private BinaryNumeric() {}

  /** Sets a cell, or returns false if its type cannot hold the value. */
  static boolean read(byte[] data, int from, Vector cells, int row) {
    int groups = int2(data, from) & 0xFFFF;
    int weight = int2(data, from + 2);
    int sign = int2(data, from + 4);
    int scale = int2(data, from + 6);
    if (sign != 0 && sign != NEGATIVE) {
      return false;
    }
    // The groups' digits times ten to this power are the unscaled value.
    int shift = groups == 0 ? 0 : scale - (groups - 1 - weight) * GROUP_DIGITS;
    BigDecimal size;
    if (groups * GROUP_DIGITS + Math.max(shift, 0) <= Decimals.LONG_DIGITS) {
      long digits = few(data, from + HEADER_BYTES, groups);
      long unscaled =
          shift < 0 ? digits / Decimals.powerOfTen(-shift) : digits * Decimals.powerOfTen(shift);
      if (cells.storage() == Storage.LONGS && scale == cells.type().scale()) {
        cells.setLong(row, sign == NEGATIVE ? -unscaled : unscaled);
        return true;
      }
      size = BigDecimal.valueOf(unscaled, scale);
    } else {
      size =
          new BigDecimal(many(data, from + HEADER_BYTES, groups), scale - shift)
              .setScale(scale, RoundingMode.DOWN);
    }
    try {
      cells.set(row, Decimals.fit(sign == NEGATIVE ? size.negate() : size, cells.type()));
      return true;
    } catch (ValueException e) {
      return false;
    }
  }

  private static long few(byte[] data, int at, int groups) {
    long digits = 0;
    for (int i = 0; i < groups; i++) {
      digits = digits * GROUP + int2(data, at + Short.BYTES * i);
    }
    return digits;
  }

  /** It works on halves, since a number can have tens of thousands of groups. */
  private static BigInteger many(byte[] data, int at, int groups) {
    if (groups <= GROUPS_IN_LONG) {
      return BigInteger.valueOf(few(data, at, groups));
    }
    int high = groups / 2;
    return many(data, at, high)
        .multiply(BigInteger.valueOf(GROUP).pow(groups - high))
        .add(many(data, at + Short.BYTES * high, groups - high));
  }
}
