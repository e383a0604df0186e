package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonGenerator;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.ChangeEncoder;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.connect.ValueWriter;
import dev.beamcdc.io.format.json.JsonOutput;
import dev.beamcdc.io.format.json.Literal;
import dev.beamcdc.io.format.plain.PlainValues;
import dev.beamcdc.io.sql.MysqlDdl;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes Debezium's events. The parts that repeat are encoded once and then copied. */
final class DebeziumEncoder implements ChangeEncoder {
  private static final int MAX_CACHED_BYTES = 16 * 1024 * 1024;

  private static final Literal BEFORE = Literal.of("{\"before\":");
  private static final Literal AFTER = Literal.of(",\"after\":");
  private static final Literal NULL = Literal.of("null");
  private static final Literal SOURCE =
      Literal.of("\"source\":{\"connector\":\"" + ConnectEvents.CONNECTOR + '"');
  private static final Literal TIME = Literal.of(",\"ts_ms\":");
  private static final Literal SNAPSHOT = Literal.of(",\"snapshot\":\"true\"");
  private static final Literal NO_SNAPSHOT = Literal.of(",\"snapshot\":\"false\"");
  private static final Literal OP = Literal.of(",\"op\":\"");

  private record TemplateKey(TableId table, TableSchema schema) {}

  private final LoadingCache<TemplateKey, EventTemplate> templates =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_BYTES)
          .<TemplateKey, EventTemplate>weigher((key, template) -> template.prefix.length)
          .build(key -> new EventTemplate(key.table, key.schema));

  private final JsonOutput out = new JsonOutput();
  private final ExtensionWriter extension = new ExtensionWriter(out);
  private final boolean withSchema;
  private @Nullable ChangeBatch latestBatch;
  private @Nullable EventTemplate latestTemplate;

  DebeziumEncoder(boolean withSchema) {
    this.withSchema = withSchema;
  }

  @Override
  public void encode(ChangeBatch batch, int row, OutputStream stream) throws IOException {
    try {
      writePayload(batch, row);
      if (withSchema) {
        stream.write(
            isStatement(batch, row) ? EventTemplate.STATEMENT_PREFIX : template(batch).prefix);
        out.write('}');
      }
      out.drainTo(stream);
    } catch (ValueException e) {
      throw new ChangeException(
          "cannot write the change of %s at %s as debezium-json: %s"
              .formatted(batch.table(), batch.position(row), e.getMessage()));
    }
  }

  /** The result is valid until the next call. */
  Bytes payload(ChangeBatch batch, int row) throws IOException {
    writePayload(batch, row);
    return out.bytes();
  }

  private void writePayload(ChangeBatch batch, int row) throws IOException {
    out.truncate(0);
    if (isStatement(batch, row)) {
      writeStatement(batch, row);
    } else {
      writeChange(batch, row, template(batch));
    }
    out.write('}');
  }

  static boolean isStatement(ChangeBatch batch, int row) {
    return batch.operation(row) == Operation.ALTER || batch.operation(row) == Operation.DROP;
  }

  @SuppressWarnings("ReferenceEquality") // A batch's rows come one after another.
  private EventTemplate template(ChangeBatch batch) {
    if (latestTemplate == null || batch != latestBatch) {
      latestTemplate = templates.get(new TemplateKey(batch.table(), batch.schema()));
      latestBatch = batch;
    }
    return latestTemplate;
  }

  private void writeChange(ChangeBatch batch, int row, EventTemplate template) throws IOException {
    Operation operation = batch.operation(row);
    out.write(BEFORE);
    List<String> absentBefore =
        writeImage(batch, batch.hasBefore(row) ? batch.before() : null, row, template);
    out.write(AFTER);
    List<String> absentAfter =
        writeImage(batch, operation.hasAfter() ? batch.after() : null, row, template);
    out.write(',');
    writeSource(batch, row, template.tableMembers);
    out.write(OP);
    out.write(code(operation).charAt(0));
    out.write('"');
    writeTime(batch.opTs(row));
    extension.write(EventExtension.of(batch, row, absentBefore, absentAfter));
    if (!withSchema) {
      out.write(template.keyMember);
    }
  }

  private void writeStatement(ChangeBatch batch, int row) throws IOException {
    List<String> parts = batch.table().parts();
    out.write('{');
    writeSource(batch, row, EventTemplate.tableMembers(batch.table()));
    writeTime(batch.opTs(row));
    out.ascii(",\"databaseName\":");
    if (parts.size() > 1) {
      out.string(parts.get(0));
    } else {
      out.write(NULL);
    }
    out.ascii(",\"ddl\":");
    out.string(MysqlDdl.toSql(batch, row));
    extension.write(EventExtension.of(batch, row, List.of(), List.of()));
  }

  /** Returns the names of the absent columns. */
  private List<String> writeImage(
      ChangeBatch batch, @Nullable Image image, int row, EventTemplate template)
      throws IOException {
    if (image == null) {
      out.write(NULL);
      return List.of();
    }
    List<String> absent = new ArrayList<>();
    if (image.columnCount() == 0) {
      out.write('{');
    }
    for (int i = 0; i < image.columnCount(); i++) {
      Vector column = image.column(i);
      out.write(template.columns[i]);
      if (column.hasValue(row) && !withSchema) {
        PlainValues.write(out, column, row);
      } else if (column.hasValue(row)) {
        ValueWriter.write(out, column, row);
      } else if (column.isNull(row)) {
        out.write(NULL);
      } else {
        absent.add(batch.schema().columns().get(i).name());
        writePlaceholder(column.type());
      }
    }
    out.write('}');
    return absent;
  }

  private void writePlaceholder(DataType type) throws IOException {
    try (JsonGenerator generator = Json.generator(out)) {
      ValueWriter.write(generator, type, Placeholders.of(type));
    }
  }

  private void writeSource(ChangeBatch batch, int row, Literal tableMembers) {
    out.write(SOURCE);
    writeTime(batch.opTs(row));
    out.write(batch.operation(row) == Operation.READ ? SNAPSHOT : NO_SNAPSHOT);
    out.write(tableMembers);
    out.write('}');
  }

  private void writeTime(long millis) {
    if (millis != ChangeBatch.NO_TIME) {
      out.write(TIME);
      out.number(millis);
    }
  }

  static String code(Operation operation) {
    return switch (operation) {
      case INSERT -> "c";
      case UPDATE -> "u";
      case DELETE -> "d";
      case READ -> "r";
      case TRUNCATE -> "t";
      case ALTER, DROP -> throw new ValueException("it is not a change of rows");
    };
  }
}
