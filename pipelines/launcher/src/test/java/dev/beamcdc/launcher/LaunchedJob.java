package dev.beamcdc.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A streaming job in a folder, which is started, stopped and killed as a process of its own. */
final class LaunchedJob implements AutoCloseable {
  private final Path folder;
  private final Duration patience;
  private Process process;

  /** The pipeline file may use DB_USER and DB_PASSWORD. No wait outlasts the patience. */
  LaunchedJob(Path folder, String yaml, Duration patience) throws IOException {
    this.folder = folder;
    this.patience = patience;
    edit(yaml);
  }

  /** Replaces the pipeline file, for the next start. */
  void edit(String yaml) throws IOException {
    Files.writeString(folder.resolve("job.yaml"), yaml);
  }

  /** Java's arguments for the launcher of this build, tuned to start quickly. */
  static List<String> today() {
    return quickLauncher(System.getProperty("java.class.path"));
  }

  static List<String> quickLauncher(String classPath) {
    return List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath);
  }

  void start(List<String> javaArguments, String... options) throws IOException {
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    List<String> command = builder.command();
    command.addAll(javaArguments);
    command.addAll(List.of(BeamCdc.class.getName(), "run", folder.resolve("job.yaml").toString()));
    command.addAll(List.of(options));
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("DB_USER", DatabaseServer.USERNAME);
    builder.environment().put("DB_PASSWORD", DatabaseServer.PASSWORD);
    Redirect log = Redirect.appendTo(folder.resolve("log").toFile());
    process = builder.redirectErrorStream(true).redirectOutput(log).start();
  }

  /** With SIGTERM, after which it must exit with 0. */
  void stop() throws Exception {
    process.destroy();
    int status = process.waitFor();
    assertEquals(0, status, log());
  }

  /** With SIGKILL. It must have been running. */
  void kill() throws Exception {
    int status = process.destroyForcibly().waitFor();
    assertEquals(128 + 9, status, log());
  }

  /** The end of a sentence about the whole process, with RocksDB. Only Linux tells it. */
  String peakMemory() throws IOException {
    Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
    if (!Files.exists(status)) {
      return "";
    }
    return Files.readAllLines(status).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .map(
            line ->
                ", peak memory %s MB".formatted(Long.parseLong(line.replaceAll("\\D", "")) >> 10))
        .findFirst()
        .orElse("");
  }

  /** Fails if the job ends first. */
  void await(int everyMillis, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!condition.call()) {
      if (!process.isAlive() || System.nanoTime() > deadline) {
        fail("The job never got there:\n" + log());
      }
      Thread.sleep(everyMillis);
    }
  }

  /** Waits for a checkpoint that has yet to begin: until it begins, or until it is complete. */
  void awaitCheckpoint(boolean complete) throws Exception {
    List<File> old = checkpoints().toList();
    await(
        2, () -> checkpoints().anyMatch(it -> !old.contains(it) && (!complete || hasMetadata(it))));
  }

  /** The complete checkpoints that are there now. */
  List<File> completeCheckpoints() {
    return checkpoints().filter(LaunchedJob::hasMetadata).toList();
  }

  private static boolean hasMetadata(File checkpoint) {
    return new File(checkpoint, "_metadata").exists();
  }

  private Stream<File> checkpoints() {
    return children(stateFolder().resolve("checkpoints").toFile())
        .flatMap(LaunchedJob::children)
        .filter(file -> file.getName().startsWith("chk-"));
  }

  private static Stream<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
  }

  Path stateFolder() {
    return folder.resolve("job.state");
  }

  /** What all its runs have printed. */
  String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
