package dev.beamcdc.benchmarks.live;

import dev.beamcdc.io.testdb.DatabaseServer;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Debezium's engine at its cheapest: large batches of records, which are never serialized. */
public final class EngineLogReader {
  private EngineLogReader() {}

  /** Takes the arguments of {@link LogDrain}. */
  public static void main(String[] args) throws IOException {
    var drain = new LogDrain(args);
    var done = new CompletableFuture<@Nullable Void>();
    var builder =
        DebeziumEngine.create(Connect.class)
            .using(properties(drain))
            .using(
                (success, message, error) ->
                    done.completeExceptionally(new IllegalStateException(message, error)))
            .notifying(
                (events, committer) -> {
                  for (ChangeEvent<SourceRecord, SourceRecord> event : events) {
                    take(event.value(), drain);
                  }
                  var last = events.get(events.size() - 1);
                  committer.markProcessed(last);
                  committer.markBatchFinished();
                  if (drain.isDone() && !last.value().sourceOffset().containsKey("snapshot")) {
                    done.complete(null);
                  }
                });
    if (drain.onlyStoresPosition()) {
      builder.using(OffsetCommitPolicy.always());
    }
    try (var engine = builder.build()) {
      var thread = new Thread(engine);
      thread.setDaemon(true);
      thread.start();
      done.join();
      if (!drain.onlyStoresPosition()) {
        drain.report();
      }
    }
  }

  private static Properties properties(LogDrain drain) {
    var properties = new Properties();
    properties.put("name", "engine");
    properties.put("topic.prefix", "engine");
    properties.put("offset.storage.file.filename", drain.folder.resolve("offsets").toString());
    properties.put("database.hostname", DatabaseServer.HOST);
    properties.put("database.port", String.valueOf(drain.port));
    properties.put("database.user", DatabaseServer.USERNAME);
    properties.put("database.password", DatabaseServer.PASSWORD);
    properties.put("snapshot.mode", "no_data");
    properties.put("max.batch.size", "8192");
    properties.put("max.queue.size", "32768");
    properties.put("poll.interval.ms", "10");
    properties.put("executor.shutdown.timeout.ms", "200");
    // Only a record makes the engine store its position.
    properties.put("heartbeat.interval.ms", drain.onlyStoresPosition() ? "100" : "0");
    if (drain.server == LogServer.POSTGRES) {
      properties.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
      properties.put("database.dbname", LogDrain.DATABASE);
      properties.put("plugin.name", "pgoutput");
    } else {
      properties.put("connector.class", "io.debezium.connector.mariadb.MariaDbConnector");
      properties.put("database.server.id", "4242");
      properties.put("database.include.list", LogDrain.DATABASE);
      properties.put("include.schema.changes", "false");
      properties.put(
          "schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
      properties.put(
          "schema.history.internal.file.filename", drain.folder.resolve("history").toString());
    }
    return properties;
  }

  private static void take(SourceRecord record, LogDrain drain) {
    if (record.value() instanceof Struct change && change.schema().field("op") != null) {
      drain.change(change.getString("op").charAt(0));
      Struct before = change.getStruct("before");
      if (before != null) {
        take(before, drain);
      }
      take(change.getStruct("after"), drain);
    }
  }

  private static void take(Struct row, LogDrain drain) {
    for (Field field : row.schema().fields()) {
      Object value = row.get(field);
      if (value instanceof BigDecimal decimal) {
        drain.value(decimal.movePointRight(decimal.scale()).longValue());
      } else if (value instanceof Double real) {
        drain.value(Double.doubleToLongBits(real));
      } else {
        drain.value(value instanceof Number whole ? whole.longValue() : value.hashCode());
      }
    }
  }
}
