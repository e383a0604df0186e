package dev.beamcdc.benchmarks.live;

import java.nio.file.Path;
import java.time.Duration;

/**
 * One run of a log reader, in a JVM of its own. It counts and hashes the changes in their order,
 * and measures from the first to the last. A run that wants no changes only stores where the log
 * ends, and the next one starts there.
 */
final class LogDrain {
  static final String DATABASE = "shop";

  final LogServer server;
  final int port;

  /** Where the reader keeps its position. */
  final Path folder;

  private final long wanted;
  private long changes;
  private long hash;
  private long startNanos;
  private Duration startCpu = Duration.ZERO;

  /** The arguments are a {@link LogServer}, its port, a folder and the number of changes. */
  LogDrain(String[] args) {
    server = LogServer.valueOf(args[0]);
    port = Integer.parseInt(args[1]);
    folder = Path.of(args[2]);
    wanted = Long.parseLong(args[3]);
  }

  boolean onlyStoresPosition() {
    return wanted == 0;
  }

  boolean isDone() {
    return changes >= wanted;
  }

  /** Begins a change, whose values follow. The letter is Debezium's for the operation. */
  void change(char operation) {
    if (changes++ == 0) {
      startNanos = System.nanoTime();
      startCpu = cpu();
    }
    value(operation);
  }

  void value(long value) {
    hash = Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 23) + value;
  }

  /** Prints the elapsed and the CPU nanoseconds, the count and the hash, with tabs between. */
  void report() {
    long nanos = System.nanoTime() - startNanos;
    System.out.println(
        nanos + "\t" + cpu().minus(startCpu).toNanos() + "\t" + changes + "\t" + hash);
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
