package dev.beamcdc.io.format.debezium;

import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.RecordKey;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.json.Member;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives what {@link RecordKey#columns} does for the usual keys, without a tree for each. */
final class KeyScanner {
  private static final int MAX_BYTES = 1024 * 1024;
  private static final Bytes SCHEMA_START = Bytes.of("{\"schema\":{");

  private final EventScanner in = new EventScanner();

  /** All that comes before a payload, in keys whose schema has fields. See EnvelopeCache. */
  private final NavigableSet<Bytes> openings = new TreeSet<>(Bytes::compareStart);

  private long openingBytes;
  private List<String> latestNames = List.of();
  private List<String> latestColumns = List.of();

  /** Null for an unusual key. */
  @Nullable List<String> columns(Bytes key) {
    try {
      int opening = key.startsWith(SCHEMA_START) ? opening(key) : 0;
      Bytes object = key.skip(opening);
      in.open(object);
      if (!in.isAtObject()) {
        return null;
      }
      Member member = in.first();
      for (; !member.isEnd(); member = in.after(member)) {
        if (in.value().isNested()) {
          return null;
        }
      }
      boolean isWhole =
          opening == 0
              ? in.isDone()
              : object.length() == in.offset() + 1
                  && key.array()[object.start() + in.offset()] == '}';
      return isWhole ? columns(member.namesBefore()) : null;
    } catch (IOException | NumberFormatException e) {
      return null;
    }
  }

  /** How many bytes come before the payload, or 0 if no payload follows the schema. */
  private int opening(Bytes key) throws IOException {
    Bytes known = openings.ceiling(key);
    if (known != null && known.length() < key.length() && known.compareStart(key) == 0) {
      return known.length();
    }
    in.open(key);
    Member schema = in.first();
    if (!Json.tree(in.value().bytes()).has("fields")
        || !in.after(schema).name().equals("payload")) {
      return 0;
    }
    if (openingBytes > MAX_BYTES) {
      openings.clear();
      openingBytes = 0;
    }
    openings.add(key.first(in.offset()).copy());
    openingBytes += in.offset();
    return in.offset();
  }

  @SuppressWarnings("ReferenceEquality") // Keys of one shape share their list.
  private List<String> columns(List<String> names) {
    if (names != latestNames) {
      latestNames = names;
      latestColumns =
          List.copyOf(
              names.stream().distinct().filter(it -> !it.equals(RecordKey.TABLE_MEMBER)).toList());
    }
    return latestColumns;
  }
}
