package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.io.format.Bytes;
import java.io.IOException;

/**
 * Gives the two halves of the event that {@link DebeziumJson} writes, to a format that encodes the
 * same event in another way. It is for one thread.
 */
@Internal
public final class ConnectEvents {
  /** The {@code source.connector} of this library's events. */
  public static final String CONNECTOR = "beam-cdc";

  private final DebeziumEncoder encoder = new DebeziumEncoder(true);

  /** The {@code op} of a change of rows. */
  public static String op(Operation operation) {
    return DebeziumEncoder.code(operation);
  }

  /** The Connect schema of a change's event. */
  public JsonNode schema(ChangeBatch batch, int row) {
    return DebeziumEncoder.isStatement(batch, row)
        ? EventTemplate.statement()
        : EventTemplate.envelope(batch.table(), batch.schema());
  }

  /**
   * The event as JSON, valid until the next call. Its members are in the schema's order.
   *
   * @throws dev.beamcdc.types.ValueException if Connect's types cannot hold a value
   */
  public Bytes payload(ChangeBatch batch, int row) throws IOException {
    return encoder.payload(batch, row);
  }
}
