package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.ChangeDecoder;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.io.format.Declarations;
import dev.beamcdc.io.format.DecodeErrors;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.Message;
import dev.beamcdc.io.format.RecordKey;
import dev.beamcdc.io.format.ReplicaIdentity;
import dev.beamcdc.types.ValueException;
import java.io.IOException;
import java.util.List;

/** Reads Debezium's events. If it has seen an event's schema before, it parses only the payload. */
final class DebeziumDecoder implements ChangeDecoder {
  private static final Bytes LAST = Bytes.of("last\"");
  private static final Bytes DDL = Bytes.of("ddl\"");
  private static final Bytes ROW_START = Bytes.of("{\"before\":");

  private final EnvelopeCache cache = new EnvelopeCache();
  private final PlainEvents plain;
  private final EnvelopeReader reader;
  private final EnvelopeScanner scanner = new EnvelopeScanner();
  private final KeyScanner keys = new KeyScanner();
  private final boolean scans;

  DebeziumDecoder(ReplicaIdentity identity, Declarations declarations, DebeziumSettings settings) {
    this(identity, declarations, settings, true);
  }

  /** Unless it scans, Jackson reads every event. Tests compare the two. */
  DebeziumDecoder(
      ReplicaIdentity identity,
      Declarations declarations,
      DebeziumSettings settings,
      boolean scans) {
    this.scans = scans;
    plain = new PlainEvents(settings);
    reader = new EnvelopeReader(identity, declarations, settings);
  }

  @Override
  public void decode(Message message, BatchBuffer changes) {
    try {
      if (!SchemaAndPayload.startsWithSchema(message.value())
          && addPlain(message.value(), message, changes)) {
        return;
      }
      SchemaAndPayload parts = split(message);
      if (parts.envelope() instanceof RowEnvelope envelope) {
        addPayload(parts, envelope, message, changes);
      } else if (parts.envelope() == Envelope.Other.PLAIN_ROW) {
        if (!addPlain(parts.payload(), message, changes)) {
          throw new ValueException("the event has a schema but no payload, or two in each other");
        }
      } else {
        // This event changes no row, but is still checked in full: if it is damaged, it could hide
        // another event or leave a table without a key.
        SchemaAndPayload checked = SchemaAndPayload.parse(message.value(), cache);
        declarations(checked, message);
        if (checked.envelope() == Envelope.Other.DDL) {
          reader.addStatements(Json.tree(checked.payload()), message.origin(), changes);
        }
      }
    } catch (IOException | ValueException | NumberFormatException e) {
      throw DecodeErrors.of(message, DebeziumJson.NAME, e);
    }
  }

  @Override
  public List<Declarations.Entry> declarations(Message message) {
    try {
      return findDeclarations(message);
    } catch (IOException | ValueException | NumberFormatException e) {
      throw DecodeErrors.of(message, DebeziumJson.NAME, e);
    }
  }

  @Override
  public int repeatedStart(Bytes text) {
    return SchemaAndPayload.knownStart(text, cache);
  }

  private static List<Declarations.Entry> declarations(SchemaAndPayload parts, Message message)
      throws IOException {
    return parts.envelope() == Envelope.Other.DDL
        ? EnvelopeReader.declarations(Json.tree(parts.payload()), message.origin())
        : List.of();
  }

  private SchemaAndPayload split(Message message) throws IOException {
    SchemaAndPayload known = SchemaAndPayload.recognise(message.value(), cache);
    return known != null ? known : SchemaAndPayload.parse(message.value(), cache);
  }

  /**
   * Only DDL events and the last row of a snapshot declare anything. A search for a word finds the
   * candidates, and only those are parsed.
   */
  private List<Declarations.Entry> findDeclarations(Message message) throws IOException {
    SchemaAndPayload known =
        SchemaAndPayload.startsWithSchema(message.value()) ? split(message) : null;
    if (known != null && known.envelope() == Envelope.Other.DDL) {
      return declarations(known, message);
    }
    Bytes text = known != null ? known.payload() : message.value();
    boolean mayEndSnapshot = text.contains(LAST);
    boolean mayBeDdl = known == null && !text.startsWith(ROW_START) && text.contains(DDL);
    if (!mayEndSnapshot && !mayBeDdl) {
      return List.of();
    }
    SchemaAndPayload parts = SchemaAndPayload.parse(message.value(), cache);
    if (!mayEndSnapshot || parts.envelope() == Envelope.Other.DDL || parts.payload().isEmpty()) {
      return declarations(parts, message);
    }
    try (JsonParser in = Json.tree(parts.payload()).path("source").traverse()) {
      return in.nextToken() == JsonToken.START_OBJECT
          ? EnvelopeReader.declarations(SourceBlock.read(in), message.origin())
          : List.of();
    }
  }

  private void addPayload(
      SchemaAndPayload parts, RowEnvelope envelope, Message message, BatchBuffer changes)
      throws IOException {
    RowEvent event = scans ? scanner.readPayload(parts.payload(), envelope) : null;
    int length;
    if (event != null) {
      length = scanner.length();
    } else {
      try (JsonParser in = Json.parser(parts.payload())) {
        event = envelope.read(in);
        length = (int) in.currentLocation().getByteOffset();
      }
    }
    parts.checkRest(length, message.value(), cache);
    add(event, envelope, message, length, changes);
  }

  /** Adds the change, if the JSON is a row's event without a schema. */
  private boolean addPlain(Bytes json, Message message, BatchBuffer changes) throws IOException {
    RowEvent scanned = scans ? scanner.readPlain(json, plain) : null;
    RowEvent event = scanned != null ? scanned : plain.read(json);
    if (event != null) {
      add(event, plain, message, json.length(), changes);
    }
    return event != null;
  }

  private void add(RowEvent event, EventRows rows, Message message, int bytes, BatchBuffer changes)
      throws IOException {
    List<String> scanned = scans && message.key() != null ? keys.columns(message.key()) : null;
    List<String> key = scanned != null ? scanned : RecordKey.columns(message);
    if (!key.isEmpty()) {
      event.key = key;
    }
    reader.add(event, rows, message.origin(), bytes, changes);
  }
}
