package dev.beamcdc.io.avro.output;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.types.ValueException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Writes the Connect value at a parser's current token in Avro's binary encoding. */
interface PayloadWriter {
  void write(JsonParser in, BinaryEncoder out) throws IOException;

  default void transcode(Bytes json, BinaryEncoder out) throws IOException {
    try (JsonParser in = Json.parser(json)) {
      in.nextToken();
      write(in, out);
    }
  }

  /** Takes a schema from {@link AvroSchemas}. */
  static PayloadWriter of(Schema schema) {
    if (schema.isUnion()) {
      PayloadWriter present = of(schema.getTypes().get(1));
      return (in, out) -> {
        boolean isNull = in.currentToken() == JsonToken.VALUE_NULL;
        out.writeIndex(isNull ? 0 : 1);
        if (!isNull) {
          present.write(in, out);
        }
      };
    }
    PayloadWriter present = ofPresent(schema);
    return (in, out) -> {
      if (in.currentToken() == JsonToken.VALUE_NULL) {
        throw new ValueException("a value is NULL, which its type forbids");
      }
      present.write(in, out);
    };
  }

  /**
   * Writes a value of one schema in another with wider numbers. Avro promotes them, since a FLOAT's
   * digits in JSON would be read as another DOUBLE than the one that it equals.
   */
  static PayloadWriter promoting(Schema narrow, Schema wide) {
    PayloadWriter asItIs = of(narrow);
    var reader = new GenericDatumReader<Object>(narrow, wide);
    var writer = new GenericDatumWriter<Object>(wide);
    return (in, out) -> {
      var bytes = new ByteArrayOutputStream();
      asItIs.write(in, EncoderFactory.get().directBinaryEncoder(bytes, null));
      writer.write(
          reader.read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null)), out);
    };
  }

  private static PayloadWriter ofPresent(Schema schema) {
    return switch (schema.getType()) {
      case BOOLEAN -> (in, out) -> out.writeBoolean(in.getBooleanValue());
      case INT -> (in, out) -> out.writeInt(in.getIntValue());
      case LONG -> (in, out) -> out.writeLong(in.getLongValue());
      case FLOAT -> (in, out) -> out.writeFloat((float) JsonTokens.float32(in));
      case DOUBLE -> (in, out) -> out.writeDouble(JsonTokens.float64(in));
      case STRING -> (in, out) -> out.writeString(in.getText());
      case BYTES -> (in, out) -> out.writeBytes(in.getBinaryValue());
      case RECORD -> record(schema.getFields());
      case MAP -> block(entry(of(Schema.create(Schema.Type.STRING)), of(schema.getValueType())));
      case ARRAY -> block(element(schema.getElementType()));
      default -> throw new IllegalArgumentException("Connect has no " + schema.getType());
    };
  }

  /** The members come in the schema's order. An optional one may be left out. */
  private static PayloadWriter record(List<Schema.Field> fields) {
    String[] names = fields.stream().map(AvroSchemas::originalName).toArray(String[]::new);
    PayloadWriter[] writers =
        fields.stream().map(it -> of(it.schema())).toArray(PayloadWriter[]::new);
    return (in, out) -> {
      String next = in.nextFieldName();
      for (int i = 0; i < names.length; i++) {
        if (names[i].equals(next)) {
          in.nextToken();
          writers[i].write(in, out);
          next = in.nextFieldName();
        } else if (fields.get(i).schema().isUnion()) {
          out.writeIndex(0);
        } else {
          throw new IllegalStateException("the event lacks its field " + names[i]);
        }
      }
      if (next != null) {
        throw new IllegalStateException("the event has " + next + " out of its schema's order");
      }
    };
  }

  private static PayloadWriter element(Schema schema) {
    if (schema.getProp("connect.internal.type") == null) {
      return of(schema);
    }
    return entry(of(schema.getField("key").schema()), of(schema.getField("value").schema()));
  }

  /** A map's entry is a member of an object if its key is text, and else an array of two. */
  private static PayloadWriter entry(PayloadWriter key, PayloadWriter value) {
    return (in, out) -> {
      boolean isPair = in.currentToken() == JsonToken.START_ARRAY;
      if (isPair) {
        in.nextToken();
      }
      key.write(in, out);
      in.nextToken();
      value.write(in, out);
      if (isPair) {
        in.nextToken();
      }
    };
  }

  /** Avro puts the count before the items, so they are buffered. */
  private static PayloadWriter block(PayloadWriter item) {
    var bytes = new ByteArrayOutputStream();
    BinaryEncoder items = EncoderFactory.get().directBinaryEncoder(bytes, null);
    return (in, out) -> {
      bytes.reset();
      long count = 0;
      for (; !in.nextToken().isStructEnd(); count++) {
        item.write(in, items);
      }
      if (count > 0) {
        out.writeLong(count);
        out.writeFixed(bytes.toByteArray());
      }
      out.writeLong(0);
    };
  }
}
