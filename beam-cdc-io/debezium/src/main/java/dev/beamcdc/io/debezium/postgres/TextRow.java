package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row's values as the server's text. They stay in the messages that brought them. */
final class TextRow {
  private static final byte[] NULL = {};

  /** Null for a value that is not known. */
  private byte[] @Nullable [] messages;

  private int[] starts;
  private int[] ends;

  /** A row whose values are all missing. */
  TextRow(int size) {
    messages = new byte[size][];
    starts = new int[size];
    ends = new int[size];
  }

  int size() {
    return starts.length;
  }

  /** Adds missing values at the end. */
  void growTo(int size) {
    if (size > size()) {
      messages = Arrays.copyOf(messages, size);
      starts = Arrays.copyOf(starts, size);
      ends = Arrays.copyOf(ends, size);
    }
  }

  /** Takes all values from a line of COPY's text format, and removes its escapes in place. */
  TextRow parseLine(byte[] line) {
    int at = 0;
    for (int column = 0; column < size(); column++, at++) {
      if (line[at] == '\\' && line[at + 1] == 'N') {
        setNull(column);
        at += 2;
        continue;
      }
      int start = at;
      int end = at;
      for (byte next = line[at]; next != '\t' && next != '\n'; next = line[++at]) {
        line[end++] = next == '\\' ? unescape(line[++at]) : next;
      }
      set(column, line, start, end);
    }
    return this;
  }

  private static byte unescape(byte escaped) {
    return switch (escaped) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      default -> escaped;
    };
  }

  void set(int column, byte @Nullable [] message, int start, int end) {
    messages[column] = message;
    starts[column] = start;
    ends[column] = end;
  }

  void setNull(int column) {
    set(column, NULL, 0, 0);
  }

  void setMissing(int column) {
    set(column, null, 0, 0);
  }

  void copy(int column, TextRow source, int sourceColumn) {
    set(
        column,
        source.messages[sourceColumn],
        source.starts[sourceColumn],
        source.ends[sourceColumn]);
  }

  boolean isMissing(int column) {
    return messages[column] == null;
  }

  boolean isNull(int column) {
    return messages[column] == NULL;
  }

  /** Whether both rows have the same value, which is not NULL. */
  boolean hasValueOf(int column, TextRow other) {
    return hasValue(column) && other.hasValue(column) && agrees(column, other);
  }

  private boolean hasValue(int column) {
    return !isMissing(column) && !isNull(column);
  }

  boolean has(int[] columns) {
    for (int column : columns) {
      if (isMissing(column)) {
        return false;
      }
    }
    return true;
  }

  /** Both rows must have the value. */
  boolean agrees(int column, TextRow other) {
    return Arrays.equals(
        message(column),
        starts[column],
        ends[column],
        other.message(column),
        other.starts[column],
        other.ends[column]);
  }

  String text(int column) {
    return new String(message(column), starts[column], ends[column] - starts[column], UTF_8);
  }

  /** The value as SQL. */
  String literal(int column) {
    return isNull(column) ? "NULL" : PostgresConnection.literal(text(column));
  }

  /** Sets a cell, unless the value is missing. Returns false if the cell's type cannot hold it. */
  boolean write(int column, Vector cells, int row) {
    byte[] message = messages[column];
    if (message == NULL) {
      cells.setNull(row);
      return true;
    }
    return message == null || TextValues.read(message, starts[column], ends[column], cells, row);
  }

  private byte[] message(int column) {
    return requireNonNull(messages[column]);
  }
}
