package dev.beamcdc.io.kafka;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.beam.InOrder;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlSink;
import dev.beamcdc.beam.sink.KeyedSink;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.format.OutputFormat;
import dev.beamcdc.io.transport.AdmitEvents;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Writes changes so that a consumer which applies each partition in order ends with the right
 * table, whatever order they arrive in; see {@link KafkaChanges#write}.
 */
public final class WriteKafkaChanges extends PTransform<PCollection<ChangeBatch>, PDone>
    implements KeyedSink, ControlSink {
  private final Cluster cluster;
  private final @Nullable String topic;
  private final OutputFormat format;
  private final SchemaChangePolicy policy;
  private final BadEvents badEvents;

  WriteKafkaChanges(
      Cluster cluster,
      @Nullable String topic,
      OutputFormat format,
      SchemaChangePolicy policy,
      BadEvents badEvents) {
    this.cluster = cluster;
    this.topic = topic;
    this.format = format;
    this.policy = policy;
    this.badEvents = badEvents;
  }

  /** Writes all tables to this topic. */
  public WriteKafkaChanges withTopic(String name) {
    checkArgument(Destination.isTopicName(name), Destination.NAME_RULE);
    return new WriteKafkaChanges(cluster, name, format, policy, badEvents);
  }

  /** Adds settings of Kafka's producer. */
  public WriteKafkaChanges withProperties(Map<String, String> properties) {
    return new WriteKafkaChanges(cluster.with(properties), topic, format, policy, badEvents);
  }

  /** The values' format, Debezium JSON unless set. */
  public WriteKafkaChanges withFormat(OutputFormat newFormat) {
    return new WriteKafkaChanges(cluster, topic, newFormat, policy, badEvents);
  }

  /** Says whether a TRUNCATE is applied, and whether a change of columns fails the job. */
  public WriteKafkaChanges withSchemaChanges(SchemaChangePolicy newPolicy) {
    return new WriteKafkaChanges(cluster, topic, format, newPolicy, badEvents);
  }

  /** Takes the changes that make no record, such as one too large, which otherwise fail the job. */
  public WriteKafkaChanges withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new WriteKafkaChanges(cluster, topic, format, policy, BadEvents.to(handler));
  }

  @Override
  public Optional<ControlChannel> control(String job) {
    return Optional.of(new JobsTopic(cluster, ControlSink.checkJob(job)));
  }

  /** Only a job's own state knows which keys it has sent. */
  @Override
  public List<String> placesWithOldRows(Set<TableId> tables) {
    List<String> names = tables.stream().map(it -> Destination.of(it, topic).topic()).toList();
    return names.isEmpty()
        ? List.of()
        : cluster
            .ask(admin -> new PartitionLookup(admin).withRecords(new Topics.Named(names)))
            .stream()
            .map(name -> "the topic " + name)
            .toList();
  }

  @Override
  public PDone expand(PCollection<ChangeBatch> input) {
    new Sender(cluster).close();
    cluster.ask(this::checkTopic);
    new InOrder(policy, badEvents)
        .applySteps(
            InOrder.inGlobalWindow(input).apply("SchemaChanges", AdmitEvents.onlyChecking(policy)),
            writers(cluster, topic, format),
            new StateCoder.OfKey(),
            new StateCoder.OfShard());
    return PDone.in(input.getPipeline());
  }

  private Set<String> checkTopic(Admin admin) throws InterruptedException, ExecutionException {
    Set<String> existing = new PartitionLookup(admin).topicNames();
    if (topic != null && !existing.contains(topic) && !mayCreateTopics(admin)) {
      throw Topics.missing(topic, existing);
    }
    return existing;
  }

  private static boolean mayCreateTopics(Admin admin)
      throws InterruptedException, ExecutionException {
    String id = admin.describeCluster().nodes().get().iterator().next().idString();
    var broker = new ConfigResource(ConfigResource.Type.BROKER, id);
    try {
      ConfigEntry setting =
          admin
              .describeConfigs(List.of(broker))
              .all()
              .get()
              .values()
              .iterator()
              .next()
              .get("auto.create.topics.enable");
      return setting != null && Boolean.parseBoolean(setting.value());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof AuthorizationException) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder
        .addIfNotNull(DisplayData.item("topic", topic))
        .add(DisplayData.item("format", format.name()));
  }

  /** Static, so that the workers do not get this whole transform. */
  private static InOrder.WriterFactory writers(
      Cluster cluster, @Nullable String topic, OutputFormat format) {
    return () -> new TopicWriter(cluster, topic, format);
  }
}
