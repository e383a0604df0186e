package dev.beamcdc.change.ledger;

import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a key's row is kept in the ledger and not in the sink's table, whose constraints refuse it
 * for now.
 *
 * @param since in epoch milliseconds
 * @param reason the database's refusal, without any value
 * @param saved by column of the sink's table, the values that only that table had: each a {@code
 *     String} or a {@code byte[]}, and null for NULL
 */
public record Wait(long since, String reason, Map<String, @Nullable Object> saved) {
  public Wait withSaved(Map<String, @Nullable Object> others) {
    return new Wait(since, reason, others);
  }

  void write(ByteWriter out) {
    out.writeLong(since);
    out.writeText(reason);
    out.writeAll(
        saved.entrySet(),
        column -> {
          out.writeText(column.getKey());
          out.writeOptional(column.getValue(), value -> writeValue(out, value));
        });
  }

  private static void writeValue(ByteWriter out, Object value) {
    out.writeBoolean(value instanceof byte[]);
    if (value instanceof byte[] bytes) {
      out.writeBytes(bytes);
    } else {
      out.writeText((String) value);
    }
  }

  static Wait read(ByteReader in) {
    long since = in.readLong();
    String reason = in.readText();
    Map<String, @Nullable Object> saved = new LinkedHashMap<>();
    for (int left = in.readCount(); left > 0; left--) {
      saved.put(
          in.readText(),
          in.<Object>readOptional(() -> in.readBoolean() ? in.readBytes() : in.readText()));
    }
    return new Wait(since, reason, saved);
  }

  /** Hides the values. */
  @Override
  public String toString() {
    return reason;
  }
}
