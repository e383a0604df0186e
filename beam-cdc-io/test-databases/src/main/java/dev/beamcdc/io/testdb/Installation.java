package dev.beamcdc.io.testdb;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database product's programs, and how to make a server with them. */
sealed interface Installation permits PostgresInstallation, MysqlInstallation {
  Flavour flavour();

  String urlScheme();

  String adminDatabase();

  String stopSignal();

  /** Fills the folder's {@code data}, and returns the command that serves it. */
  List<String> prepare(ServerFolder folder, int port, @Nullable DatabaseServer primary)
      throws IOException;

  /** The settings that refuse connections without TLS, given the folder's certificate and key. */
  List<String> requireTls(ServerFolder folder) throws IOException;

  /** Dumps one database without its rows, and loads that into another. */
  void copySchema(ServerFolder folder, int port, Database from, String to) throws IOException;

  /** Makes a running replica follow its primary. */
  void follow(Database replica, int primaryPort);

  /** Makes a replica independent and writable. */
  void promote(Database replica);
}
