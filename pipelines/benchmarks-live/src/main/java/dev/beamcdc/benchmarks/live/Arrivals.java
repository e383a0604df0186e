package dev.beamcdc.benchmarks.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.io.testdb.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Watches a sink for new orders. */
sealed interface Arrivals extends AutoCloseable {
  /** Waits a moment, and gives at least the ids from {@code first} on that have arrived since. */
  void poll(int first, IntConsumer ids) throws SQLException, InterruptedException;

  @Override
  void close() throws SQLException;

  /** Looks at the end of the table's index once a millisecond. */
  final class InTable implements Arrivals {
    private final Connection connection;
    private final PreparedStatement query;

    InTable(Database sink) throws SQLException {
      connection = sink.connect();
      connection.createStatement().execute("SET enable_seqscan = off");
      query = connection.prepareStatement("SELECT id FROM orders WHERE id >= ?");
    }

    @Override
    public void poll(int first, IntConsumer ids) throws SQLException, InterruptedException {
      Thread.sleep(1);
      query.setLong(1, first);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          ids.accept(rows.getInt(1));
        }
      } catch (SQLException e) {
        // The job creates the table.
        if (!"42P01".equals(e.getSQLState())) {
          throw e;
        }
      }
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }

  /** Consumes a topic of one partition, whose keys look like {@code {"id":7}}. */
  final class InTopic implements Arrivals {
    private final KafkaConsumer<byte[], byte[]> consumer;

    InTopic(String address, String topic) {
      consumer =
          new KafkaConsumer<>(
              Map.of("bootstrap.servers", address, "auto.offset.reset", "earliest"),
              new ByteArrayDeserializer(),
              new ByteArrayDeserializer());
      consumer.assign(List.of(new TopicPartition(topic, 0)));
    }

    @Override
    public void poll(int first, IntConsumer ids) {
      for (var record : consumer.poll(Duration.ofMillis(100))) {
        String key = new String(record.key(), UTF_8);
        ids.accept(Integer.parseInt(key, key.indexOf(':') + 1, key.length() - 1, 10));
      }
    }

    long records() {
      return consumer.endOffsets(consumer.assignment()).values().iterator().next();
    }

    @Override
    public void close() {
      consumer.close();
    }
  }
}
