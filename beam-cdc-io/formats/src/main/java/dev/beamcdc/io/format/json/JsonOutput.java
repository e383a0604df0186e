package dev.beamcdc.io.format.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.OutputBuffer;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Temporals;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;

/**
 * Writes JSON's usual values as bytes, exactly as a {@link Json#generator} does. The caller writes
 * the punctuation, and can open a generator on it for any other value.
 */
public final class JsonOutput extends OutputBuffer {
  private static final Literal TRUE = Literal.of("true");
  private static final Literal FALSE = Literal.of("false");
  private static final long TEN_TO_8 = 100_000_000;
  private static final int LONGEST_NUMBER = 32;
  private static final int LONGEST_TIME = 40;
  private static final int LONGEST_QUICK_TEXT = 64 * 1024;
  private static final long MICROS_PER_DAY = 86_400 * Temporals.MICROS_PER_SECOND;
  private static final long YEAR_1 = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long YEAR_10000 = LocalDate.of(10_000, 1, 1).toEpochDay();
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  /** For each ASCII character: 0 if it is plain, the letter of its escape, or else -1. */
  private static final byte[] ESCAPES = new byte[128];

  static {
    Arrays.fill(ESCAPES, 0, ' ', (byte) -1);
    for (int i = 0; i < 7; i++) {
      ESCAPES["\"\\\b\f\n\r\t".charAt(i)] = (byte) "\"\\bfnrt".charAt(i);
    }
  }

  public void write(Literal literal) {
    literal.copyTo(room(literal.length + Literal.ROOM), size);
    size += literal.length;
  }

  /** Writes a text that is all ASCII and needs no escape, without quotes. */
  @SuppressWarnings("deprecation") // It keeps the low byte of each character, as is wanted.
  public void ascii(String text) {
    text.getBytes(0, text.length(), room(text.length()), size);
    size += text.length();
  }

  public void bool(boolean value) {
    write(value ? TRUE : FALSE);
  }

  public void number(long number) {
    if (number == Long.MIN_VALUE) {
      ascii(Long.toString(number));
      return;
    }
    byte[] out = room(LONGEST_NUMBER);
    out[size] = '-';
    size = digits(Math.abs(number), out, number < 0 ? size + 1 : size);
  }

  /** Writes a finite number. */
  public void number(double number) {
    ascii(NumberOutput.toString(number, true));
  }

  /** Writes a decimal of up to 18 digits as a plain number. */
  public void decimal(long digits, int scale) {
    if (scale == 0) {
      number(digits);
      return;
    }
    long unit = Decimals.powerOfTen(scale);
    long whole = Math.abs(digits) / unit;
    byte[] out = room(2 * LONGEST_NUMBER);
    out[size] = '-';
    int point = digits(whole, out, digits < 0 ? size + 1 : size);
    // The unit keeps the fraction's zeros, and the point replaces its 1.
    size = digits(Math.abs(digits) - whole * unit + unit, out, point);
    out[point] = '.';
  }

  /** Writes a number's fewest bytes in two's complement, as a string of base64. */
  public void base64(long number) {
    int bytes =
        Long.BYTES - (Long.numberOfLeadingZeros(number < 0 ? ~number : number) - 1) / Byte.SIZE;
    byte[] out = room(LONGEST_NUMBER);
    int at = size;
    out[at++] = '"';
    long bits = number << (Long.SIZE - bytes * Byte.SIZE);
    for (int left = bytes * Byte.SIZE; left > 0; left -= 6, bits <<= 6) {
      out[at++] = (byte) BASE64.charAt((int) (bits >>> (Long.SIZE - 6)));
    }
    while ((at - size - 1) % 4 != 0) {
      out[at++] = '=';
    }
    out[at] = '"';
    size = at + 1;
  }

  public void string(String text) throws IOException {
    if (text.length() > LONGEST_QUICK_TEXT || !usualString(text)) {
      try (JsonGenerator out = Json.generator(this)) {
        out.writeString(text);
      }
    }
  }

  /** Writes a string such as {@code "2024-02-29"}, or nothing if the year lacks four digits. */
  public boolean date(long day) {
    if (day < YEAR_1 || day >= YEAR_10000) {
      return false;
    }
    size = openDate(day, room(LONGEST_TIME), size);
    write('"');
    return true;
  }

  /** As {@link #date}, with a time whose fraction has no, three or six digits. */
  public boolean timestamp(long micros, char separator, boolean isUtc) {
    long day = Math.floorDiv(micros, MICROS_PER_DAY);
    if (day < YEAR_1 || day >= YEAR_10000) {
      return false;
    }
    long ofDay = micros - day * MICROS_PER_DAY;
    int seconds = (int) (ofDay / Temporals.MICROS_PER_SECOND);
    long fraction = ofDay % Temporals.MICROS_PER_SECOND;
    byte[] out = room(LONGEST_TIME);
    int at = openDate(day, out, size);
    out[at] = (byte) separator;
    Words.set(
        out,
        at + 1,
        Words.eightDigits(seconds / 3600 * 1_000_000L + seconds / 60 % 60 * 1000L + seconds % 60));
    out[at + 3] = ':';
    out[at + 6] = ':';
    out[at + 9] = '.';
    Words.set(out, at + 10, Words.eightDigits(fraction * 100));
    size = at + (fraction == 0 ? 9 : fraction % 1000 == 0 ? 13 : 16);
    if (isUtc) {
      write('Z');
    }
    write('"');
    return true;
  }

  private static int openDate(long day, byte[] out, int at) {
    LocalDate date = LocalDate.ofEpochDay(day);
    out[at] = '"';
    Words.set(out, at + 1, Words.eightDigits(date.getYear() * 10_000L));
    Words.set(
        out,
        at + 6,
        Words.eightDigits(date.getMonthValue() * 1_000_000L + date.getDayOfMonth() * 1000L));
    out[at + 5] = '-';
    out[at + 8] = '-';
    return at + 11;
  }

  private static int digits(long number, byte[] out, int from) {
    if (number < TEN_TO_8) {
      return firstDigits(number, out, from);
    }
    long high = number / TEN_TO_8;
    int at;
    if (high < TEN_TO_8) {
      at = firstDigits(high, out, from);
    } else {
      at = firstDigits(high / TEN_TO_8, out, from) + Long.BYTES;
      Words.set(out, at - Long.BYTES, Words.eightDigits(high % TEN_TO_8));
    }
    Words.set(out, at, Words.eightDigits(number % TEN_TO_8));
    return at + Long.BYTES;
  }

  private static int firstDigits(long number, byte[] out, int at) {
    long digits = Words.eightDigits(number);
    int zeros = Words.leadingZeros(digits);
    Words.set(out, at, digits >>> (zeros * Byte.SIZE));
    return at + Long.BYTES - zeros;
  }

  /** Writes nothing if the text has a surrogate or a rare control character. */
  private boolean usualString(String text) {
    byte[] out = room(3 * text.length() + 2);
    int at = size;
    out[at++] = '"';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x80 && ESCAPES[c] == 0) {
        out[at++] = (byte) c;
      } else if (c < 0x80 && ESCAPES[c] > 0) {
        out[at++] = '\\';
        out[at++] = ESCAPES[c];
      } else if (c < 0x80 || Character.isSurrogate(c)) {
        return false;
      } else {
        if (c < 0x800) {
          out[at++] = (byte) (0xC0 | c >> 6);
        } else {
          out[at++] = (byte) (0xE0 | c >> 12);
          out[at++] = (byte) (0x80 | (c >> 6 & 0x3F));
        }
        out[at++] = (byte) (0x80 | (c & 0x3F));
      }
    }
    out[at] = '"';
    size = at + 1;
    return true;
  }
}
