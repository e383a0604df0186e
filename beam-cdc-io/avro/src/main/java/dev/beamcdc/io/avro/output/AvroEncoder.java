package dev.beamcdc.io.avro.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.avro.output.Subjects.Registered;
import dev.beamcdc.io.format.ChangeEncoder;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.OutputBuffer;
import dev.beamcdc.io.format.debezium.ConnectEvents;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.ValueException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Writes keys and values in Confluent's framing: a zero, the schema's id, and the datum. */
final class AvroEncoder implements ChangeEncoder {
  private static final int MAX_CACHED = 10_000;

  /** A statement's event has one schema, whatever the table's columns. */
  private record Shape(TableId table, @Nullable TableSchema columns) {}

  /** Writes a change's datum. */
  private interface ChangeWriter {
    void write(ChangeBatch batch, int row, BinaryEncoder out) throws IOException;
  }

  private interface Datum {
    void write(BinaryEncoder out) throws IOException;
  }

  private record Framing<W>(int id, W writer) {}

  private final Subjects subjects;
  private final ConnectEvents events = new ConnectEvents();
  private final Cache<Shape, Framing<ChangeWriter>> values = newCache();
  private final Cache<AvroKey, Framing<PayloadWriter>> keys = newCache();
  private final OutputBuffer keyJson = new OutputBuffer();
  private @Nullable BinaryEncoder spareEncoder;

  AvroEncoder(Subjects subjects) {
    this.subjects = subjects;
  }

  private static <K, V> Cache<K, V> newCache() {
    return Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED).build();
  }

  @Override
  public void encode(ChangeBatch batch, int row, OutputStream out) throws IOException {
    Operation operation = batch.operation(row);
    boolean isStatement = operation == Operation.ALTER || operation == Operation.DROP;
    try {
      var shape = new Shape(batch.table(), isStatement ? null : batch.schema());
      Framing<ChangeWriter> framing =
          values.get(shape, it -> register(it, events.schema(batch, row)));
      frame(framing.id(), datum -> framing.writer().write(batch, row, datum), out);
    } catch (ValueException e) {
      throw ChangeException.at(batch, row, "it cannot be written in Avro: " + e.getMessage());
    }
  }

  private Framing<ChangeWriter> register(Shape shape, JsonNode schema) {
    if (shape.columns() == null) {
      Registered statement = subjects.registerStatement(shape.table(), schema);
      return new Framing<>(statement.id(), throughJson(PayloadWriter.of(statement.schema())));
    }
    JsonNode envelope = EnvelopeColumns.allOptional(schema);
    Registered registered = subjects.registerEnvelope(shape.table(), envelope);
    Schema own = AvroSchemas.of(envelope);
    return new Framing<>(
        registered.id(),
        own.equals(registered.schema())
            ? new RowEventWriter(own)::write
            : throughJson(PayloadWriter.promoting(own, registered.schema())));
  }

  private ChangeWriter throughJson(PayloadWriter writer) {
    return (batch, row, out) -> writer.transcode(events.payload(batch, row), out);
  }

  @Override
  public byte[] encodeKey(
      TableId table, List<Field> columns, List<Object> keyValues, boolean namesTable) {
    var key = new AvroKey(table, columns, namesTable);
    var out = new ByteArrayOutputStream();
    try {
      keyJson.truncate(0);
      try (JsonGenerator json = Json.generator(keyJson)) {
        key.write(json, keyValues);
      }
      Framing<PayloadWriter> framing = keys.get(key, this::register);
      frame(framing.id(), datum -> framing.writer().transcode(keyJson.bytes(), datum), out);
    } catch (ValueException e) {
      throw new ChangeException(
          "table %s: a key cannot be written in Avro: %s".formatted(table, e.getMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private Framing<PayloadWriter> register(AvroKey key) {
    Registered registered = subjects.registerKey(key.table(), key.schema());
    return new Framing<>(registered.id(), PayloadWriter.of(registered.schema()));
  }

  private void frame(int id, Datum content, OutputStream out) throws IOException {
    BinaryEncoder datum = EncoderFactory.get().binaryEncoder(out, spareEncoder);
    // After a failure its buffer would go into the next message.
    spareEncoder = null;
    try {
      datum.writeFixed(ByteBuffer.allocate(1 + Integer.BYTES).putInt(1, id).array());
      content.write(datum);
      datum.flush();
      spareEncoder = datum;
    } catch (StreamConstraintsException e) {
      throw JsonValues.pastLimit();
    }
  }
}
