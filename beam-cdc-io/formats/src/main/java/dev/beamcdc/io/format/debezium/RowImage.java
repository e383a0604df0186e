package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.connect.ConnectField;
import dev.beamcdc.io.format.connect.ValueReader;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.json.Member;
import dev.beamcdc.io.format.json.ScannedValue;
import dev.beamcdc.io.format.json.ScannedValue.Form;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One event's before or after image, unboxed. It is buffered here because the event names its table
 * only after the images, and so that a bad event leaves nothing in a batch.
 */
@Internal
public final class RowImage implements EventRows.Image {
  private final List<ConnectField> fields;
  private final SerializedString[] names;
  private final ValueReader[] readers;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Vector[] cells;

  RowImage(List<ConnectField> fields) {
    this.fields = fields;
    names = new SerializedString[fields.size()];
    readers = new ValueReader[fields.size()];
    cells = new Vector[fields.size()];
    for (int i = 0; i < cells.length; i++) {
      names[i] = new SerializedString(fields.get(i).field().name().intern());
      readers[i] = fields.get(i).reader();
      cells[i] = Vector.allocate(readers[i].type(), 1);
      indexes.put(names[i].getValue(), i);
    }
  }

  /** As for Connect's converter, a column that the object leaves out is NULL. */
  void read(JsonParser in) throws IOException {
    JsonTokens.expect(in, JsonToken.START_OBJECT, "an object as the row");
    int column = 0;
    while (column < cells.length && in.nextFieldName(names[column])) {
      readCell(in, column++);
    }
    if (column == cells.length) {
      in.nextToken();
    }
    while (column < cells.length) {
      cells[column++].setNull(0);
    }
    for (; in.currentToken() == JsonToken.FIELD_NAME; in.nextToken()) {
      readCell(in, indexOf(in.currentName()));
    }
  }

  @Override
  public void read(EventScanner in) throws IOException {
    for (Vector cell : cells) {
      cell.setNull(0);
    }
    int next = 0;
    for (Member member = in.first(); !member.isEnd(); member = in.after(member)) {
      boolean inOrder = next < cells.length && names[next].getValue().equals(member.name());
      int column = inOrder ? next++ : indexOf(member.name());
      ScannedValue value = in.value();
      if (value.form() == Form.NULL) {
        cells[column].setNull(0);
      } else {
        readers[column].read(value, cells[column], 0);
      }
    }
  }

  /** Where a decoder of another encoding than JSON puts a column's value, in row 0. */
  public Vector cell(int column) {
    return cells[column];
  }

  @Override
  public void markAbsent(List<String> columns) {
    columns.forEach(name -> cells[indexOf(name)].setAbsent(0));
  }

  @Override
  public void markPlaceholdersAbsent(Placeholders placeholders) {
    for (Vector cell : cells) {
      if (cell.storage() == Storage.OBJECTS && placeholders.isPlaceholder(cell.get(0))) {
        cell.setAbsent(0);
      }
    }
  }

  @Override
  public boolean isNull(String column) {
    Integer index = indexes.get(column);
    return index != null && cells[index].isNull(0);
  }

  /** In a before image, a NULL that the schema forbids stands for a value that was not logged. */
  void markForbiddenNullsAbsent() {
    for (int column = 0; column < cells.length; column++) {
      if (isForbiddenNull(column)) {
        cells[column].setAbsent(0);
      }
    }
  }

  void refuseForbiddenNulls() {
    for (int column = 0; column < cells.length; column++) {
      if (isForbiddenNull(column)) {
        throw new ValueException(
            "column " + names[column] + " is NULL or missing, which its schema forbids");
      }
    }
  }

  /**
   * Moves a cell into a batch. The storage differs only for an unsigned BIGINT, which becomes a
   * decimal.
   */
  void move(int column, Vector target, int row) {
    Vector cell = cells[column];
    if (cell.storage() == target.storage()) {
      target.copy(row, cell, 0);
      Arrays.fill(cell.objects(), null);
    } else if (cell.hasValue(0)) {
      target.setObject(row, new BigDecimal(Long.toUnsignedString(cell.getLong(0))));
    } else {
      target.states()[row] = cell.state(0);
    }
  }

  private boolean isForbiddenNull(int column) {
    return cells[column].isNull(0) && !fields.get(column).field().nullable();
  }

  private void readCell(JsonParser in, int column) throws IOException {
    if (in.nextToken() == JsonToken.VALUE_NULL) {
      cells[column].setNull(0);
      return;
    }
    try {
      readers[column].read(in, cells[column], 0);
    } catch (ValueException e) {
      throw new ValueException("column " + fields.get(column).field() + ": " + e.getMessage());
    }
  }

  private int indexOf(String name) {
    Integer index = indexes.get(name);
    if (index == null) {
      throw new ValueException("the row has a column " + name + " that its schema lacks");
    }
    return index;
  }
}
