package dev.beamcdc.io.jdbc;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.beam.connector.ConnectorOptions;
import dev.beamcdc.beam.connector.SinkFactory;
import dev.beamcdc.beam.connector.WorkerAccess;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.syntax.yaml.ConfigOption;
import dev.beamcdc.syntax.yaml.YamlMap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;

/** The sink {@code type: jdbc}. */
@Internal
public final class JdbcSinkFactory implements SinkFactory {
  private static final int MAX_DAYS = 36_500;
  private static final int MAX_SECONDS = 86_400;

  /** A URL can hold a password. */
  private static final ConfigOption<String> URL =
      ConfigOption.of("url", value -> value.parse(JdbcSinkFactory::checkedUrl)).required().secret();

  private static final ConfigOption<String> USERNAME = ConfigOption.text("username");
  private static final ConfigOption<String> PASSWORD = ConfigOption.text("password").secret();
  private static final ConfigOption<Duration> DELETE_RETENTION =
      ConfigOption.of("delete-retention-days", days -> Duration.ofDays(days.integer(1, MAX_DAYS)))
          .withDefault(SinkSettings.DEFAULT.deleteRetention());
  private static final ConfigOption<Duration> RETRY_TIMEOUT =
      ConfigOption.of(
              "retry-timeout-seconds",
              seconds -> Duration.ofSeconds(seconds.integer(1, MAX_SECONDS)))
          .withDefault(SinkSettings.DEFAULT.retryTimeout());

  private static final ConfigOption<Boolean> FIRE_TRIGGERS = ConfigOption.flag("fire-triggers");

  @Override
  public String type() {
    return "jdbc";
  }

  @Override
  public List<ConfigOption<?>> options() {
    return List.of(URL, USERNAME, PASSWORD, DELETE_RETENTION, RETRY_TIMEOUT, FIRE_TRIGGERS);
  }

  @Override
  public List<WorkerAccess> workerAccess(ConnectorOptions options) {
    YamlMap block = options.block();
    return URL.get(block).startsWith(Endpoint.SQLITE)
        ? List.of(
            new WorkerAccess.OpensLocalFile(
                block.required(URL.key()), "a SQLite file", "use a database server"))
        : List.of();
  }

  @Override
  public PTransform<PCollection<ChangeBatch>, ?> create(ConnectorOptions options) {
    YamlMap block = options.block();
    WriteJdbcChanges write =
        JdbcChanges.write(resolve(URL.get(block), options.folder()))
            .withSchemaChanges(options.schemaChanges())
            .withDeleteRetention(DELETE_RETENTION.get(block))
            .withRetryTimeout(RETRY_TIMEOUT.get(block));
    write = FIRE_TRIGGERS.find(block).map(write::withTriggersFiring).orElse(write);
    write = USERNAME.find(block).map(write::withUsername).orElse(write);
    write = PASSWORD.find(block).map(write::withPassword).orElse(write);
    return options.badRecordErrorHandler().map(write::withBadRecordErrorHandler).orElse(write);
  }

  private static String checkedUrl(String text) {
    String url = text.strip();
    // Each call throws for a URL that it cannot use.
    var unusedWrite = JdbcChanges.write(url);
    var unusedUrl = resolve(url, Path.of(""));
    return url;
  }

  /** A SQLite file is relative to the pipeline file, unless it is given as SQLite's own URI. */
  private static String resolve(String url, Path folder) {
    if (!url.startsWith(Endpoint.SQLITE) || url.startsWith(Endpoint.SQLITE + "file:")) {
      return url;
    }
    return Endpoint.SQLITE
        + folder.toAbsolutePath().resolve(url.substring(Endpoint.SQLITE.length()));
  }
}
