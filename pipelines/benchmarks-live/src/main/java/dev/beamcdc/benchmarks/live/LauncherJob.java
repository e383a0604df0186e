package dev.beamcdc.benchmarks.live;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job with default settings that follows the table {@code orders}, in a process of its own. */
final class LauncherJob implements Replicator {
  private static final String PIPELINE =
      """
      source:
        type: postgres
        hostname: %s
        port: %s
        username: %s
        password: %s
        tables: %s.public.orders
        slot.name: %s
      sink: %s
      """;

  private final List<String> command;
  private final Path log;
  private @Nullable Process process;

  /**
   * @param launcher the command that starts the launcher
   * @param sink the pipeline's sink, in YAML's flow style
   */
  LauncherJob(List<String> launcher, Path folder, int port, Database source, String sink)
      throws IOException {
    String yaml =
        PIPELINE.formatted(
            DatabaseServer.HOST,
            port,
            source.username(),
            source.password(),
            source.name(),
            "launcher_" + source.name(),
            sink);
    Path file = Files.writeString(folder.resolve(source.name() + ".yaml"), yaml);
    log = folder.resolve(source.name() + ".log");
    command = new ArrayList<>(launcher);
    command.addAll(List.of("run", file.toString()));
  }

  static String jdbcSink(Database sink) {
    return "{type: jdbc, url: '%s', username: %s, password: %s}"
        .formatted(sink.url(), sink.username(), sink.password());
  }

  @Override
  public String name() {
    return "Beam CDC";
  }

  @Override
  public void start() throws IOException {
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  @Override
  public void stop() throws IOException, InterruptedException {
    requireNonNull(process).destroy();
    if (process.waitFor() != 0) {
      throw new IOException("The job did not stop cleanly:\n" + Files.readString(log));
    }
  }

  @Override
  public void checkRunning() throws IOException {
    if (!requireNonNull(process).isAlive()) {
      throw new IOException("The job ended early:\n" + Files.readString(log));
    }
  }

  @Override
  public Duration clientCpu() {
    return requireNonNull(process).info().totalCpuDuration().orElseThrow();
  }
}
