package dev.beamcdc.launcher.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.Properties;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;

/** Decides what libraries may print in a process that the launcher owns. */
public final class LibraryOutput {
  private LibraryOutput() {}

  /**
   * This must run first, because SLF4J reads its settings only once, when a library first asks for
   * a logger.
   *
   * @param err where the libraries' standard error goes
   */
  public static void configure(boolean verbose, PrintStream err) {
    Properties system = System.getProperties();
    system.putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "info" : "off");
    if (verbose) {
      System.setErr(err);
      return;
    }
    // Keep the library's own warnings: they are written for users, and can report lost values.
    system.putIfAbsent("org.slf4j.simpleLogger.log.dev.beamcdc", "warn");
    system.putIfAbsent("org.slf4j.simpleLogger.showThreadName", "false");
    system.putIfAbsent("org.slf4j.simpleLogger.showLogName", "false");
    LogManager.getLogManager().reset();
    System.setErr(new WithoutRpcThreads(err));
  }

  /**
   * Embedded Flink shuts down in the background, and closes Pekko's class loader while some of
   * Pekko's threads still run. Those that then miss a class print a stack trace, past any logger. A
   * failure that matters also fails the job, and is reported that way.
   */
  static final class WithoutRpcThreads extends PrintStream {
    /** Pekko names each thread after its actor system, also that of its shutdown hook. */
    private static final String RPC_THREADS = "flink-";

    private final PrintStream target;

    WithoutRpcThreads(PrintStream target) {
      super(target, true, UTF_8);
      this.target = target;
    }

    private static boolean isWanted() {
      return !Thread.currentThread().getName().startsWith(RPC_THREADS);
    }

    // The target conceals secrets only in whole texts, so those must not reach it as bytes.
    @Override
    public void print(@Nullable String text) {
      if (isWanted()) {
        target.print(text);
      }
    }

    @Override
    public void print(@Nullable Object value) {
      print(String.valueOf(value));
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      if (isWanted()) {
        super.write(bytes, start, length);
      }
    }
  }
}
