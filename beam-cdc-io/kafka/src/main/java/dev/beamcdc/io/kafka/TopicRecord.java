package dev.beamcdc.io.kafka;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/** A record on its way from the consumer to the decoder. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record TopicRecord(
    String topic, int partition, long offset, byte @Nullable [] key, byte @Nullable [] value) {
  static final class RecordCoder extends AtomicCoder<TopicRecord> {
    private static final long serialVersionUID = 1;
    private static final int VERSION = 1;
    private static final Coder<byte @Nullable []> BYTES = NullableCoder.of(ByteArrayCoder.of());

    @Override
    public void encode(TopicRecord record, OutputStream out) throws IOException {
      out.write(VERSION);
      StringUtf8Coder.of().encode(record.topic(), out);
      VarInt.encode(record.partition(), out);
      VarInt.encode(record.offset(), out);
      BYTES.encode(record.key(), out);
      BYTES.encode(record.value(), out);
    }

    @Override
    public TopicRecord decode(InputStream in) throws IOException {
      if (in.read() != VERSION) {
        throw new CoderException("this record was stored by a later release");
      }
      return new TopicRecord(
          StringUtf8Coder.of().decode(in),
          VarInt.decodeInt(in),
          VarInt.decodeLong(in),
          BYTES.decode(in),
          BYTES.decode(in));
    }
  }
}
