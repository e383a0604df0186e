package dev.beamcdc.io.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.types.Decimals;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The value that an {@link EventScanner} read last. The methods that read take a position, and
 * return the one after what they read.
 */
public final class ScannedValue {
  /** What a value is. */
  public enum Form {
    NULL,
    BOOLEAN,
    /** A whole number that a long holds. */
    INTEGER,
    /** A number with a point or an exponent. */
    FRACTION,
    TEXT,
    /** An object, an array or a very large number. Use {@link ScannedValue#parser}. */
    OTHER
  }

  private static final int MAX_DEPTH = 64;
  private static final int MAX_NUMBER_LENGTH = 100;
  private static final int LONG_DIGITS = 19;
  private static final int NAME_BITS = 11;
  private static final int MAX_NAME_LENGTH = 256;
  private static final long NULL = 0x6C6C756E;
  private static final long TRUE = 0x65757274;
  private static final long FALSE = 0x65736C6166L;
  private static final byte[] UNESCAPED = new byte[256];

  static {
    for (int i = 0; i < 8; i++) {
      UNESCAPED["\"\\/bfnrt".charAt(i)] = (byte) "\"\\/\b\f\n\r\t".charAt(i);
    }
  }

  private record Name(Literal json, String text) {}

  private final @Nullable Name[] names = new Name[1 << NAME_BITS];
  private final byte[] unescaped = new byte[16 * 1024];
  private byte[] json = {};
  private int start;
  private int stop;
  private Form form = Form.NULL;
  private long integer;

  /** Null for a string whose bytes are its characters. */
  private @Nullable String decoded;

  ScannedValue() {}

  public Form form() {
    return form;
  }

  public boolean isNested() {
    return json[start] == '{' || json[start] == '[';
  }

  /** Gives up on a value of another form. */
  public ScannedValue expect(Form expected) throws IOException {
    if (form != expected) {
      throw new UnusualJsonException();
    }
    return this;
  }

  /** An INTEGER, or a BOOLEAN as 0 or 1. */
  public long integer() {
    return integer;
  }

  /** A TEXT's content. */
  public String text() {
    return decoded != null ? decoded : ascii(json, start + 1, stop - 1);
  }

  /** As {@link #text}, but mostly the same object for a text that many events repeat. */
  public String name() {
    int length = stop - start;
    if (length > MAX_NAME_LENGTH) {
      return text();
    }
    long ends =
        (Words.get(json, start) & Words.mask(length))
            + (length > Long.BYTES ? 31 * Words.get(json, stop - Long.BYTES) : 0);
    int slot = (int) ((ends * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - NAME_BITS));
    Name name = names[slot];
    if (name == null || !name.json.isAt(json, start, stop)) {
      name = new Name(new Literal(Arrays.copyOfRange(json, start, stop)), text().intern());
      names[slot] = name;
    }
    return name.text;
  }

  /** A number as it is written. */
  public String digits() {
    return ascii(json, start, stop);
  }

  /** The double that is nearest to a FRACTION. */
  public double fraction() {
    return NumberInput.parseDouble(digits(), true);
  }

  public Bytes bytes() {
    return new Bytes(json, start, stop);
  }

  /** A parser over {@link #bytes}, on their first token. */
  public JsonParser parser() throws IOException {
    JsonParser in = Json.parser(bytes());
    in.nextToken();
    return in;
  }

  /** The text must be followed by a line feed, and have {@link Literal#ROOM} from there. */
  @SuppressWarnings("ReferenceEquality") // Storing a reference costs more than comparing it.
  int read(byte[] text, int from, int end) throws IOException {
    if (json != text) {
      json = text;
    }
    start = from;
    byte first = text[from];
    if (first == '"') {
      stop = string(text, from, end);
    } else if (first <= '9') {
      stop = number(text, from);
    } else {
      stop = isNested() ? nested(end) : word(Words.get(text, from));
    }
    return stop;
  }

  /** Jackson reads names by other rules than values, if they are not plain UTF-8. */
  int readName(byte[] text, int from, int end) throws IOException {
    if (text[from] != '"') {
      throw new UnusualJsonException();
    }
    int after = read(text, from, end);
    if (decoded != null && !Bytes.of('"' + decoded + '"').equals(bytes())) {
      throw new UnusualJsonException();
    }
    return after;
  }

  private int word(long word) throws IOException {
    if ((word & Words.mask(4)) == NULL) {
      form = Form.NULL;
      return start + 4;
    }
    boolean isTrue = (word & Words.mask(4)) == TRUE;
    if (!isTrue && (word & Words.mask(5)) != FALSE) {
      throw new UnusualJsonException();
    }
    form = Form.BOOLEAN;
    integer = isTrue ? 1 : 0;
    return start + (isTrue ? 4 : 5);
  }

  private int string(byte[] text, int from, int end) throws IOException {
    form = Form.TEXT;
    int at = from + 1;
    int plain;
    while ((plain = Words.plainBytes(Words.get(text, at))) == Long.BYTES) {
      at += Long.BYTES;
    }
    if (text[at + plain] != '"') {
      return decode(text, from + 1, end);
    }
    decoded = null;
    return at + plain + 1;
  }

  /** Reads a string that has escapes or is not ASCII. */
  private int decode(byte[] text, int from, int end) throws IOException {
    byte[] out = unescaped;
    int at = from;
    int length = 0;
    boolean isAscii = true;
    while (length <= out.length - Long.BYTES) {
      long word = Words.get(text, at);
      Words.set(out, length, word);
      int plain = Words.plainBytes(word);
      at += plain;
      length += plain;
      if (plain == Long.BYTES) {
        continue;
      }
      byte special = text[at++];
      if (special == '"') {
        decoded = isAscii ? ascii(out, 0, length) : new String(out, 0, length, UTF_8);
        // The replacement character may stand for bytes that are not UTF-8.
        return isAscii || decoded.indexOf('\uFFFD') < 0 ? at : parseString(end);
      } else if (special == '\\' && UNESCAPED[text[at] & 0xFF] != 0) {
        out[length++] = UNESCAPED[text[at++] & 0xFF];
      } else if (special < 0) {
        length++;
        isAscii = false;
      } else {
        break;
      }
    }
    return parseString(end);
  }

  @SuppressWarnings("deprecation") // It only copies, while the others look for a charset first.
  private static String ascii(byte[] bytes, int from, int to) {
    return new String(bytes, 0, from, to - from);
  }

  private int parseString(int end) throws IOException {
    try (JsonParser in = Json.parser(new Bytes(json, start, end))) {
      in.nextToken();
      decoded = in.getText();
      return start + (int) in.currentLocation().getByteOffset();
    }
  }

  private int number(byte[] text, int from) throws IOException {
    int first = text[from] == '-' ? from + 1 : from;
    long word = Words.get(text, first);
    int digits = Words.digits(word);
    long size = Words.number(word, digits);
    int at = first + digits;
    while (digits == Long.BYTES) {
      word = Words.get(text, at);
      digits = Words.digits(word);
      size = size * Decimals.powerOfTen(digits) + Words.number(word, digits);
      at += digits;
    }
    if (at == first || (text[first] == '0' && at > first + 1)) {
      throw new UnusualJsonException();
    }
    if (text[at] == '.' || (text[at] | ' ') == 'e' || at - first > LONG_DIGITS || size < 0) {
      return otherNumber(text, at);
    }
    form = Form.INTEGER;
    integer = first == from ? size : -size;
    return at;
  }

  private int otherNumber(byte[] text, int wholeEnd) throws IOException {
    int at = text[wholeEnd] == '.' ? someDigits(text, wholeEnd + 1) : wholeEnd;
    if ((text[at] | ' ') == 'e') {
      at = someDigits(text, text[at + 1] == '+' || text[at + 1] == '-' ? at + 2 : at + 1);
    }
    if (at - start > MAX_NUMBER_LENGTH) {
      throw new UnusualJsonException();
    }
    form = at == wholeEnd ? Form.OTHER : Form.FRACTION;
    return at;
  }

  private static int someDigits(byte[] text, int from) throws IOException {
    int at = from;
    while (text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    if (at == from) {
      throw new UnusualJsonException();
    }
    return at;
  }

  /** This parser does not know how deep the value lies, so it stays far from the limit. */
  private int nested(int end) throws IOException {
    form = Form.OTHER;
    try (JsonParser in = Json.parser(new Bytes(json, start, end))) {
      int depth = 0;
      do {
        JsonToken token = in.nextToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (depth > MAX_DEPTH) {
          throw new UnusualJsonException();
        }
      } while (depth > 0);
      return start + (int) in.currentLocation().getByteOffset();
    }
  }
}
