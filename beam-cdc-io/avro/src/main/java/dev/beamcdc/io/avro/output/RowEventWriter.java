package dev.beamcdc.io.avro.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.codec.PositionJson;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.OutputBuffer;
import dev.beamcdc.io.format.connect.ValueWriter;
import dev.beamcdc.io.format.debezium.ConnectEvents;
import dev.beamcdc.io.format.debezium.EventExtension;
import dev.beamcdc.io.format.debezium.Placeholders;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Writes a row's event straight from its batch. The bytes are those that {@link PayloadWriter}
 * makes of the event's JSON, which only the less usual values still go through.
 */
final class RowEventWriter {
  private static final int NULL = 0;
  private static final int PRESENT = 1;

  private final PayloadWriter[] columns;
  private final OutputBuffer json = new OutputBuffer();

  /** Takes an envelope from {@link AvroSchemas}, all of whose columns are optional. */
  RowEventWriter(Schema envelope) {
    columns =
        envelope.getField("after").schema().getTypes().get(PRESENT).getFields().stream()
            .map(column -> PayloadWriter.of(column.schema()))
            .toArray(PayloadWriter[]::new);
  }

  void write(ChangeBatch batch, int row, BinaryEncoder out) throws IOException {
    Operation operation = batch.operation(row);
    List<String> absentBefore =
        image(batch, batch.hasBefore(row) ? batch.before() : null, row, out);
    List<String> absentAfter = image(batch, operation.hasAfter() ? batch.after() : null, row, out);
    List<String> table = batch.table().parts();
    out.writeString(ConnectEvents.CONNECTOR);
    time(batch.opTs(row), out);
    optional(Boolean.toString(operation == Operation.READ), out);
    optional(table.size() > 1 ? table.get(0) : null, out);
    optional(table.size() > 2 ? table.get(1) : null, out);
    out.writeString(batch.table().tableName());
    out.writeString(ConnectEvents.op(operation));
    time(batch.opTs(row), out);
    extension(EventExtension.of(batch, row, absentBefore, absentAfter), out);
  }

  /** Returns the names of the absent columns. */
  private List<String> image(ChangeBatch batch, @Nullable Image image, int row, BinaryEncoder out)
      throws IOException {
    out.writeIndex(image == null ? NULL : PRESENT);
    List<String> absent = new ArrayList<>();
    for (int i = 0; image != null && i < columns.length; i++) {
      Vector column = image.column(i);
      if (column.isNull(row)) {
        out.writeIndex(NULL);
      } else if (!column.hasValue(row)) {
        absent.add(batch.schema().columns().get(i).name());
        throughJson(columns[i], column.type(), Placeholders.of(column.type()), out);
      } else if (column.storage() == Storage.LONGS) {
        out.writeIndex(PRESENT);
        storedLong(column.type(), column.getLong(row), out);
      } else if (column.type().kind().isText()) {
        optional((String) column.getObject(row), out);
      } else if (column.type().equals(DataType.DOUBLE) && !Double.isNaN(column.getDouble(row))) {
        out.writeIndex(PRESENT);
        out.writeDouble(column.getDouble(row));
      } else {
        throughJson(columns[i], column.type(), column.get(row), out);
      }
    }
    return absent;
  }

  /** Avro writes an int as it does a long. */
  private static void storedLong(DataType type, long value, BinaryEncoder out) throws IOException {
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean(value != 0);
      case DECIMAL -> out.writeBytes(BigInteger.valueOf(value).toByteArray());
      case TIMESTAMP_LTZ -> out.writeString(ValueText.of(Temporals.instantOfMicros(value)));
      default -> out.writeLong(ValueWriter.number(type, value));
    }
  }

  private void throughJson(
      PayloadWriter writer, DataType type, @Nullable Object value, BinaryEncoder out)
      throws IOException {
    json.truncate(0);
    try (JsonGenerator generator = Json.generator(json)) {
      ValueWriter.write(generator, type, value);
    }
    writer.transcode(json.bytes(), out);
  }

  private static void extension(EventExtension extension, BinaryEncoder out) throws IOException {
    Position position = extension.position();
    out.writeString(position.phase().name());
    long[] numbers = PositionJson.numbers(position);
    out.writeLong(numbers.length);
    for (long number : numbers) {
      out.writeLong(number);
    }
    out.writeArrayEnd();
    out.writeString(position.origin().name());
    out.writeLong(position.origin().offset());
    out.writeLong(position.origin().line());
    BeforeImage before = extension.before();
    optional(before == BeforeImage.NONE || before == BeforeImage.KNOWN ? null : before.name(), out);
    Provenance provenance = extension.provenance();
    names(provenance == null ? List.of() : provenance.table().parts(), out);
    names(provenance == null ? List.of() : provenance.key(), out);
    names(extension.absentBefore(), out);
    names(extension.absentAfter(), out);
  }

  private static void names(List<String> names, BinaryEncoder out) throws IOException {
    out.writeIndex(names.isEmpty() ? NULL : PRESENT);
    if (!names.isEmpty()) {
      out.writeLong(names.size());
      for (String name : names) {
        out.writeString(name);
      }
      out.writeArrayEnd();
    }
  }

  private static void time(long millis, BinaryEncoder out) throws IOException {
    out.writeIndex(millis == ChangeBatch.NO_TIME ? NULL : PRESENT);
    if (millis != ChangeBatch.NO_TIME) {
      out.writeLong(millis);
    }
  }

  private static void optional(@Nullable String text, BinaryEncoder out) throws IOException {
    out.writeIndex(text == null ? NULL : PRESENT);
    if (text != null) {
      out.writeString(text);
    }
  }
}
