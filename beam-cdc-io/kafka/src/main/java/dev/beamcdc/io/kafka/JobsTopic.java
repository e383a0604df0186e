package dev.beamcdc.io.kafka;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.control.KeyValueChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** One job's records in the compacted topic {@value #NAME}, under keys such as JOB/status. */
final class JobsTopic extends KeyValueChannel {
  private static final long serialVersionUID = 1;

  private static final String NAME = "_beam_cdc_jobs";
  private static final TopicPartition PARTITION = new TopicPartition(NAME, 0);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofMillis(100);

  private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");

  /** A command reads the whole topic, and Kafka does not compact its newest segment. */
  private static final Map<String, String> SMALL =
      Map.of("cleanup.policy", "compact", "segment.ms", "600000");

  private final Cluster cluster;
  private final String keyPrefix;
  private transient @Nullable Clients open;

  JobsTopic(Cluster cluster, String job) {
    this.cluster = cluster;
    this.keyPrefix = job + "/";
  }

  @Override
  protected synchronized List<String> find(String prefix) {
    return read().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(keyPrefix + prefix))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Override
  protected synchronized void put(String name, String text) {
    write(keyPrefix + name, text);
  }

  @Override
  protected synchronized void delete(String name) {
    write(keyPrefix + name, null);
  }

  @Override
  public synchronized void clear() {
    List.copyOf(read().keySet()).forEach(key -> write(key, null));
  }

  /** A topic that these credentials cannot see is one that the job could not have written. */
  private Map<String, String> read() {
    if (open == null && !cluster.ask(JobsTopic::exists)) {
      return Map.of();
    }
    try {
      return clients().readToEnd();
    } catch (KafkaException e) {
      disconnect();
      throw cluster.failure("cannot read from", e);
    }
  }

  private void write(String key, @Nullable String value) {
    if (open == null) {
      var unused = cluster.ask(admin -> exists(admin) || create(admin, SMALL));
    }
    try {
      clients()
          .producer()
          .send(new ProducerRecord<>(NAME, PARTITION.partition(), key, value))
          .get();
    } catch (InterruptedException e) {
      throw cluster.interrupted();
    } catch (ExecutionException | KafkaException e) {
      disconnect();
      throw cluster.failure(
          "cannot write to", e instanceof KafkaException ? e : requireNonNull(e.getCause()));
    }
  }

  private static boolean exists(Admin admin) throws InterruptedException, ExecutionException {
    return admin.listTopics().names().get().contains(NAME);
  }

  private static boolean create(Admin admin, Map<String, String> settings)
      throws InterruptedException, ExecutionException {
    try {
      var topic = new NewTopic(NAME, Optional.of(1), Optional.empty()).configs(settings);
      admin.createTopics(List.of(topic)).all().get();
      return true;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TopicExistsException) {
        return true;
      }
      // Hosted clusters set a lower limit on a segment's age.
      if (e.getCause() instanceof PolicyViolationException && settings.equals(SMALL)) {
        return create(admin, COMPACTED);
      }
      throw e;
    }
  }

  private Clients clients() {
    if (open == null) {
      open = new Clients();
    }
    return open;
  }

  @Override
  public synchronized void disconnect() {
    Clients closing = open;
    open = null;
    if (closing != null) {
      closing.close();
    }
  }

  @Override
  public String toString() {
    return "the topic " + NAME;
  }

  /** The connections, and the job's records as far as the topic has been read. */
  private final class Clients {
    private final Map<String, String> records = new HashMap<>();
    private @Nullable KafkaProducer<String, String> producer;
    private @Nullable KafkaConsumer<String, String> consumer;

    KafkaProducer<String, String> producer() {
      if (producer == null) {
        Map<String, Object> config = cluster.config(Map.of("max.block.ms", TIMEOUT.toMillis()));
        // The status of thousands of tables is large, and repeats much.
        config.putAll(Map.of("compression.type", "gzip", "max.request.size", 16 << 20));
        config.remove("client.id");
        producer =
            cluster.open(
                () -> new KafkaProducer<>(config, new StringSerializer(), new StringSerializer()));
      }
      return producer;
    }

    private KafkaConsumer<String, String> consumer() {
      if (consumer == null) {
        // A request for the end offset waits behind a fetch that is still open.
        Map<String, Object> config = cluster.config(Map.of("fetch.max.wait.ms", 100));
        config.keySet().removeAll(List.of("client.id", "interceptor.classes", Cluster.GROUP));
        consumer =
            cluster.open(
                () ->
                    new KafkaConsumer<>(
                        config, new StringDeserializer(), new StringDeserializer()));
        consumer.assign(List.of(PARTITION));
        consumer.seekToBeginning(List.of(PARTITION));
      }
      return consumer;
    }

    Map<String, String> readToEnd() {
      KafkaConsumer<String, String> reader = consumer();
      long end = requireNonNull(reader.endOffsets(List.of(PARTITION), TIMEOUT).get(PARTITION));
      Instant deadline = Instant.now().plus(TIMEOUT);
      while (reader.position(PARTITION, TIMEOUT) < end) {
        if (Instant.now().isAfter(deadline)) {
          throw cluster.timeout("cannot read from");
        }
        for (var record : reader.poll(POLL)) {
          if (record.key() != null && record.key().startsWith(keyPrefix)) {
            records.compute(record.key(), (key, old) -> record.value());
          }
        }
      }
      return records;
    }

    /** An interrupt would make the clients throw before they have let go of their sockets. */
    void close() {
      boolean interrupted = Thread.interrupted();
      if (producer != null) {
        producer.close(Duration.ZERO);
      }
      if (consumer != null) {
        consumer.close(Duration.ZERO);
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
