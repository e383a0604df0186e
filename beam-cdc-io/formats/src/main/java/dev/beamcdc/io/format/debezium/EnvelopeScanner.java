package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonParser;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.json.Member;
import dev.beamcdc.io.format.json.ScannedValue;
import dev.beamcdc.io.format.json.ScannedValue.Form;
import dev.beamcdc.types.ValueException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual envelopes, with the same result as {@link PlainEvents#read} and {@link
 * RowEnvelope#read} and in less time. It gives null for any other, and leaves all errors to them.
 */
final class EnvelopeScanner {
  private final EventScanner in = new EventScanner();
  private final MemberValue latest = new MemberValue.Scanned(in.latestValue());

  /** Reads all of a row's event that has no schema. */
  @Nullable RowEvent readPlain(Bytes json, PlainEvents rows) {
    RowEvent event = read(json, rows);
    return event != null && in.isDone() ? rows.ifRowEvent(event) : null;
  }

  /** Reads the payload that the bytes start with. */
  @Nullable RowEvent readPayload(Bytes json, RowEnvelope rows) {
    RowEvent event = read(json, rows);
    return event != null && event.source != null ? event : null;
  }

  /** How many bytes the latest envelope had. */
  int length() {
    return in.offset();
  }

  private @Nullable RowEvent read(Bytes json, EventRows rows) {
    var event = new RowEvent();
    in.open(json);
    try {
      for (Member member = in.first(); !member.isEnd(); member = in.after(member)) {
        if (!readMember(member.name(), event, rows)) {
          return null;
        }
      }
      return event;
    } catch (IOException | ValueException | NumberFormatException e) {
      return null;
    }
  }

  private boolean readMember(String name, RowEvent event, EventRows rows) throws IOException {
    switch (name) {
      case "before" -> event.hasBefore |= readImage(rows.before());
      case "after" -> event.hasAfter |= readImage(rows.after());
      case "source" -> event.source = SourceBlock.read(in, latest);
      case "schema", "payload", "ddl" -> {
        return false;
      }
      case "transaction", EventExtension.NAME, PlainEvents.KEY -> readRare(name, event, rows);
      default -> {
        if (in.value().form() != Form.NULL) {
          event.read(name, latest);
        }
      }
    }
    return true;
  }

  private boolean readImage(EventRows.Image image) throws IOException {
    if (!in.isAtObject()) {
      in.value().expect(Form.NULL);
      return false;
    }
    image.read(in);
    return true;
  }

  private void readRare(String name, RowEvent event, EventRows rows) throws IOException {
    ScannedValue value = in.value();
    if (value.form() != Form.NULL) {
      try (JsonParser parser = value.parser()) {
        if (name.equals(PlainEvents.KEY) && rows instanceof PlainEvents) {
          event.key = PlainEvents.readKey(parser);
        } else {
          event.read(name, parser);
        }
      }
    }
  }
}
