package dev.beamcdc.launcher;

import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.StallingProxy;

/** A server that a {@link Soak} can restart, and that its job reaches through a proxy. */
record SoakServer(StallingProxy proxy, Runnable restart) {
  static SoakServer of(DatabaseServer server) {
    return new SoakServer(new StallingProxy(server.port()), server::restart);
  }
}
