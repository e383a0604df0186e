package dev.beamcdc.launcher.config;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.beam.connector.ConnectorOptions;
import dev.beamcdc.beam.connector.SinkFactory;
import dev.beamcdc.beam.connector.WorkerAccess;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.io.values.PrintChanges;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.yaml.ConfigOption;
import dev.beamcdc.syntax.yaml.Variables;
import dev.beamcdc.syntax.yaml.YamlText;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkerOutputTest {
  @TempDir Path folder;

  /** A connector from another project, whose keys the launcher has never heard of. */
  public static final class ArchiveSink implements SinkFactory {
    private static final ConfigOption<YamlText> TARGET = ConfigOption.path("target").required();

    @Override
    public String type() {
      return "archive";
    }

    @Override
    public List<ConfigOption<?>> options() {
      return List.of(TARGET);
    }

    @Override
    public List<WorkerAccess> workerAccess(ConnectorOptions options) {
      return List.of(new WorkerAccess.WritesFolder(TARGET.get(options.block())));
    }

    @Override
    public PrintChanges create(ConnectorOptions options) {
      return PrintChanges.create();
    }
  }

  /** A connector that names its keys and reads the block itself. Its path is not a file's. */
  public static final class WebhookSink implements SinkFactory {
    @Override
    public String type() {
      return "webhook";
    }

    @Override
    public Set<String> requiredKeys() {
      return Set.of("path");
    }

    @Override
    public Set<String> optionalKeys() {
      return Set.of("header.*");
    }

    @Override
    public PrintChanges create(ConnectorOptions options) {
      return PrintChanges.create();
    }
  }

  private PipelineFile load(String sink, String deadLetters, boolean allowsLocalPaths)
      throws IOException {
    Path services = Files.createDirectories(folder.resolve("jar/META-INF/services"));
    Files.write(
        services.resolve(SinkFactory.class.getName()),
        List.of(ArchiveSink.class.getName(), WebhookSink.class.getName()));
    String yaml =
        """
        source: {type: file, path: 'gs://bucket/events'}
        sink: %s
        pipeline: {dead-letter: {path: '%s'}}
        """
            .formatted(sink, deadLetters);
    Path file = Files.writeString(folder.resolve("p.yaml"), yaml);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (var loader =
        new URLClassLoader(new URL[] {folder.resolve("jar").toUri().toURL()}, before)) {
      thread.setContextClassLoader(loader);
      return PipelineFile.load(file, new Variables(Map.of()), allowsLocalPaths).get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private String refusal(String sink, String deadLetters, boolean allowsLocalPaths) {
    return assertThrows(MistakeException.class, () -> load(sink, deadLetters, allowsLocalPaths))
        .getMessage();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: file, path: /data/out}",
        "{type: file, path: 'file:///data/out'}",
        "{type: file, path: 'FILE:/data/out'}",
        "{type: file, path: 'file://localhost/data/x/../out/'}",
        "{type: archive, target: /data/out}"
      })
  void everyLocalFolderOfASinkGetsTheSameChecks(String sink) throws IOException {
    assertThat(
        load(sink, "file:///data/letters", true).workerOutput(),
        is(
            new WorkerOutput(
                List.of(Path.of("/data/out")), Optional.of(Path.of("/data/letters")), false)));
    assertThat(
        refusal(sink, "gs://bucket/letters", false), containsString("cannot see a local path"));
    assertThat(refusal(sink, "/data/out/letters", true), containsString("outside the sink's path"));
  }

  @Test
  void sqliteAndPrintingAreKnownFromTheirConnectors() throws IOException {
    assertThat(
        load("{type: values}", "gs://bucket/letters", false).workerOutput().prints(), is(true));
    assertThat(
        refusal("{type: jdbc, url: 'jdbc:sqlite:a.db'}", "gs://bucket/letters", false),
        containsString("cannot share a SQLite file; use a database server"));
  }

  @Test
  void aKeyIsNotTakenForAFolderByItsName() throws IOException {
    assertThat(
        load("{type: webhook, path: /hook, header.a: b}", "gs://bucket/letters", false)
            .workerOutput(),
        is(new WorkerOutput(List.of(), Optional.empty(), false)));
    assertThat(
        refusal("{type: webhook}", "gs://bucket/letters", false),
        containsString("needs the key 'path'"));
  }

  @Test
  void aWorkerMustSeeTheFoldersThatTheLauncherMade() {
    Path letters = folder.resolve("a/letters");
    var worker = new WorkerOutput.RequireFolders(List.of(letters.toString()));
    assertThat(
        assertThrows(ChangeException.class, worker::check).getMessage(),
        containsString("must be mounted on every node"));

    new WorkerOutput(List.of(), Optional.of(letters), false).makeFolders();

    worker.check();
  }
}
