package dev.beamcdc.launcher.console;

import java.io.PrintStream;
import java.util.Properties;
import java.util.logging.LogManager;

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
    System.setErr(err);
    if (verbose) {
      return;
    }
    // Keep the library's own warnings: they are written for users, and can report lost values.
    system.putIfAbsent("org.slf4j.simpleLogger.log.dev.beamcdc", "warn");
    system.putIfAbsent("org.slf4j.simpleLogger.showThreadName", "false");
    system.putIfAbsent("org.slf4j.simpleLogger.showLogName", "false");
    LogManager.getLogManager().reset();
  }
}
