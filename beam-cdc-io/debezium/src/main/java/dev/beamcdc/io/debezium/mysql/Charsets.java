package dev.beamcdc.io.debezium.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** A server's character sets, by the numbers of their collations. */
final class Charsets {
  static final int BINARY = 63;

  /** Turns bytes into the text that the server would send for them. */
  interface Decoder {
    String decode(byte[] data, int from, int to);
  }

  private record Described(String name, int maxBytes, String collation) {}

  private final Session session;
  private final Map<Integer, Described> byCollation = new HashMap<>();
  private final Map<String, Decoder> decoders = new HashMap<>();

  Charsets(Session session) throws SQLException {
    this.session = session;
    // From MariaDB 10.10 on, only this view has the collations that serve several character sets.
    boolean shared =
        !session
            .texts(
                "SHOW COLUMNS FROM information_schema.collation_character_set_applicability"
                    + " LIKE 'ID'")
            .isEmpty();
    session.query(
        """
        SELECT id, character_set_name, maxlen, %s FROM information_schema.%s
        JOIN information_schema.character_sets USING (character_set_name)
        """
            .formatted(
                shared ? "full_collation_name" : "collation_name",
                shared ? "collation_character_set_applicability" : "collations"),
        row ->
            byCollation.put(
                row.getInt(1), new Described(row.getString(2), row.getInt(3), row.getString(4))));
  }

  /** The most bytes that one character takes. */
  int maxBytes(int collation) {
    return describe(collation).maxBytes();
  }

  String collationName(int collation) {
    return describe(collation).collation();
  }

  Decoder of(int collation) throws SQLException {
    Described charset = describe(collation);
    Decoder decoder = decoders.get(charset.name());
    if (decoder == null) {
      decoder =
          switch (charset.name()) {
            case "utf8", "utf8mb3", "utf8mb4", "binary" -> standard(UTF_8);
            case "ucs2", "utf16" -> standard(StandardCharsets.UTF_16BE);
            case "utf16le" -> standard(StandardCharsets.UTF_16LE);
            case "utf32" -> Charsets::utf32;
            default -> new ServerCharset(session, charset.name(), charset.maxBytes());
          };
      decoders.put(charset.name(), decoder);
    }
    return decoder;
  }

  private Described describe(int collation) {
    Described charset = byCollation.get(collation);
    if (charset == null) {
      throw new UndecodableException("the binlog has text in an unknown character set");
    }
    return charset;
  }

  private static Decoder standard(Charset charset) {
    return (data, from, to) -> new String(data, from, to - from, charset);
  }

  /** Java's own would drop a byte-order mark. */
  private static String utf32(byte[] data, int from, int to) {
    var text = new StringBuilder();
    for (int at = from; at + 4 <= to; at += 4) {
      int point = (int) ByteCursor.bigEndian(data, at, 4);
      text.appendCodePoint(Character.isValidCodePoint(point) ? point : '?');
    }
    return text.toString();
  }
}
