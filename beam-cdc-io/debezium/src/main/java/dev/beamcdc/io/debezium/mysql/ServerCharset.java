package dev.beamcdc.io.debezium.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.beamcdc.io.sql.MysqlDdl;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A character set other than Unicode's, as the server itself maps it. Java's of the same name
 * differ from it in many characters.
 */
final class ServerCharset implements Charsets.Decoder {
  private static final int[] ANY = {0x00, 0xFF};
  private static final int[] HIGH = {0x80, 0xFF};
  private static final int[] DIGIT = {0x30, 0x39};
  private static final int GB_FIRST_SUPPLEMENTARY_BYTE = 0x90;

  /** Code points by one byte or two; -1 where those are no character. */
  private final int[] points;

  private final Map<Integer, Integer> longerPoints = new HashMap<>();
  private final int maxBytes;

  /** Not all do: {@code swe7} has letters in place of brackets. */
  private final boolean extendsAscii;

  ServerCharset(Session session, String name, int maxBytes) throws SQLException {
    this.maxBytes = maxBytes;
    points = new int[maxBytes == 1 ? 1 << 8 : 1 << 16];
    Arrays.fill(points, -1);
    ask(session, name, ANY);
    if (maxBytes > 1) {
      ask(session, name, HIGH, ANY);
    }
    if (maxBytes == 3) {
      // The third plane of the EUC encodings.
      ask(session, name, new int[] {0x8F, 0x8F}, HIGH, HIGH);
    }
    if (maxBytes == 4) {
      // GB 18030 has a table for the Basic Multilingual Plane, and a formula for the rest.
      ask(session, name, new int[] {0x81, 0x84}, DIGIT, HIGH, DIGIT);
    }
    extendsAscii = IntStream.range(0, 0x80).allMatch(code -> points[code] == code);
  }

  /** Converts every sequence whose bytes lie in these ranges, and keeps the single characters. */
  private void ask(Session session, String name, int[]... ranges) throws SQLException {
    List<String> tables = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < ranges.length; i++) {
      tables.add(
          IntStream.rangeClosed(ranges[i][0], ranges[i][1])
              .mapToObj(value -> "SELECT '" + HexFormat.of().toHexDigits((byte) value) + "' AS h")
              .collect(joining(" UNION ALL ", "(", ") AS t" + i)));
      columns.add("t" + i + ".h");
    }
    String query =
        """
        SELECT code, CONVERT(CONVERT(UNHEX(code) USING %1$s) USING utf8mb4)
        FROM (SELECT CONCAT(%2$s) AS code FROM %3$s) AS codes
        WHERE HEX(CONVERT(UNHEX(code) USING %1$s)) = UPPER(code)
        """
            .formatted(MysqlDdl.quote(name), String.join(", ", columns), String.join(", ", tables));
    session.query(
        query,
        row -> {
          int code = Integer.parseUnsignedInt(row.getString(1), 16);
          String text = requireNonNullElse(row.getString(2), "");
          if (text.codePointCount(0, text.length()) != 1) {
            return false;
          }
          if (ranges.length > 2) {
            longerPoints.put(code, text.codePointAt(0));
          } else {
            points[code] = text.codePointAt(0);
          }
          return true;
        });
  }

  @Override
  public String decode(byte[] data, int from, int to) {
    if (extendsAscii && isAscii(data, from, to)) {
      return new String(data, from, to - from, ISO_8859_1);
    }
    var text = new StringBuilder(to - from);
    for (int at = from; at < to; ) {
      int size = data[at] >= 0 ? 1 : Math.min(maxBytes, to - at);
      int point = find(data, at, size);
      while (point < 0 && size > 1) {
        point = find(data, at, --size);
      }
      text.appendCodePoint(point < 0 ? '?' : point);
      at += size;
    }
    return text.toString();
  }

  private static boolean isAscii(byte[] data, int from, int to) {
    int bits = 0;
    for (int at = from; at < to; at++) {
      bits |= data[at];
    }
    return bits >= 0;
  }

  private int find(byte[] data, int at, int size) {
    int code = (int) ByteCursor.bigEndian(data, at, size);
    if (size <= 2) {
      return points[code];
    }
    int first = (code >>> 24) - GB_FIRST_SUPPLEMENTARY_BYTE;
    if (first < 0 || data[at + 1] < '0' || data[at + 1] > '9') {
      return longerPoints.getOrDefault(code, -1);
    }
    int index =
        ((first * 10 + data[at + 1] - '0') * 126 + (data[at + 2] & 0xFF) - 0x81) * 10
            + data[at + 3]
            - '0';
    int point = Character.MIN_SUPPLEMENTARY_CODE_POINT + index;
    return Character.isValidCodePoint(point) ? point : '?';
  }
}
