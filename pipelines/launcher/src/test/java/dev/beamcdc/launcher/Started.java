package dev.beamcdc.launcher;

import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;

/** A command that runs in the background, and all that it prints. */
record Started(Process process, Path output) implements AutoCloseable {
  static Started of(ProcessBuilder command, Path folder) throws IOException {
    Path output = Files.createTempFile(folder, "output", ".txt");
    return new Started(
        command.redirectErrorStream(true).redirectOutput(output.toFile()).start(), output);
  }

  String log() throws IOException {
    return Files.readString(output);
  }

  /** Fails if the command does, or after two minutes. */
  void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    while (!condition.call()) {
      if ((!process.isAlive() && process.exitValue() != 0) || System.nanoTime() > deadline) {
        fail("The job never got there:\n" + log());
      }
      Thread.sleep(200);
    }
  }

  /** Waits for the command to end with this status, and returns what it printed. */
  String end(int status) throws IOException, InterruptedException {
    if (process.waitFor() != status) {
      fail("The exit status was " + process.exitValue() + ":\n" + log());
    }
    return log();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
