package dev.beamcdc.io.debezium.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads a part of an array in the binlog's encodings. Reading past its end is undecodable. */
final class ByteCursor {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] data;
  private final int end;
  private int at;

  ByteCursor(byte[] data, int from, int to) {
    this.data = data;
    this.at = from;
    this.end = to;
  }

  ByteCursor(byte[] data) {
    this(data, 0, data.length);
  }

  /** The size is at most eight bytes. */
  static long littleEndian(byte[] data, int at, int size) {
    if (size > 0 && at <= data.length - Long.BYTES) {
      return (long) LONGS.get(data, at) & (-1L >>> (Long.SIZE - Byte.SIZE * size));
    }
    long value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << 8 | (data[at + i] & 0xFF);
    }
    return value;
  }

  static long bigEndian(byte[] data, int at, int size) {
    return Long.reverseBytes(littleEndian(data, at, size)) >>> (Long.SIZE - Byte.SIZE * size);
  }

  static boolean bit(byte[] data, int bitmap, int index) {
    return (data[bitmap + (index >> 3)] >> (index & 7) & 1) != 0;
  }

  byte[] data() {
    return data;
  }

  int at() {
    return at;
  }

  int remaining() {
    return end - at;
  }

  /** Returns where the skipped bytes begin. */
  int skip(long count) {
    if (count < 0 || count > end - at) {
      throw UndecodableException.malformed();
    }
    int start = at;
    at += (int) count;
    return start;
  }

  int u8() {
    return data[skip(1)] & 0xFF;
  }

  int u16() {
    return (int) number(2);
  }

  /** A little-endian number, without a sign unless it has eight bytes. */
  long number(int size) {
    return littleEndian(data, skip(size), size);
  }

  /** A number whose first byte tells its size. */
  int packed() {
    int first = u8();
    long value = first < 251 ? first : number(first == 252 ? 2 : first == 253 ? 3 : 8);
    return Ints.saturatedCast(value);
  }

  ByteCursor slice(long count) {
    int start = skip(count);
    return new ByteCursor(data, start, at);
  }

  byte[] bytes(int count) {
    int start = skip(count);
    return Arrays.copyOfRange(data, start, at);
  }

  String utf8(int count) {
    return new String(data, skip(count), count, UTF_8);
  }

  /** Inflates the rest, which MariaDB has compressed as an event's body or a column's value. */
  byte[] inflate() {
    int header = u8();
    int size = header & 7;
    long length = bigEndian(data, skip(size), size);
    if ((header & 0xF0) != 0x80 || length > 1 << 30) {
      throw new UndecodableException("the binlog is compressed in an unknown way");
    }
    var inflater = new Inflater((header & 8) != 0);
    try {
      inflater.setInput(data, at, remaining());
      byte[] inflated = new byte[(int) length];
      if (inflater.inflate(inflated) != length) {
        throw UndecodableException.malformed();
      }
      return inflated;
    } catch (DataFormatException e) {
      throw UndecodableException.malformed();
    } finally {
      inflater.end();
    }
  }
}
