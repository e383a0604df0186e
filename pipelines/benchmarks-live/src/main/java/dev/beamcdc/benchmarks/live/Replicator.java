package dev.beamcdc.benchmarks.live;

import java.io.IOException;
import java.time.Duration;

/** Something that keeps a copy of a PostgreSQL table up to date. */
sealed interface Replicator permits LauncherJob, Subscription {
  String name();

  /** Starts for the first time, or goes on from where it stopped. Returns at once. */
  void start() throws IOException;

  void stop() throws IOException, InterruptedException;

  /** Throws if it is known to have ended by itself. */
  void checkRunning() throws IOException;

  /** The CPU time that it has used outside the servers since it last started. */
  Duration clientCpu();
}
