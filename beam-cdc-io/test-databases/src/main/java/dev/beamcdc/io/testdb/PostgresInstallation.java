package dev.beamcdc.io.testdb;

import static dev.beamcdc.io.testdb.DatabaseServer.HOST;
import static dev.beamcdc.io.testdb.DatabaseServer.PASSWORD;
import static dev.beamcdc.io.testdb.DatabaseServer.USERNAME;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The machine's PostgreSQL, or the one that {@code bin/test-servers} fetched. */
final class PostgresInstallation implements Installation {
  private final @Nullable String fetched = System.getenv("TEST_POSTGRES_HOME");

  @Override
  public Flavour flavour() {
    return Flavour.POSTGRES;
  }

  @Override
  public String urlScheme() {
    return "postgresql";
  }

  @Override
  public String adminDatabase() {
    return "postgres";
  }

  /** An orderly shutdown would wait for replication clients, so it stops as in a crash. */
  @Override
  public String stopSignal() {
    return "QUIT";
  }

  @Override
  public List<String> prepare(ServerFolder folder, int port, @Nullable DatabaseServer primary)
      throws IOException {
    if (primary != null) {
      folder.run(
          program("pg_basebackup"),
          "--pgdata=data",
          "--dbname=host=%s port=%s user=%s password=%s"
              .formatted(HOST, primary.port(), USERNAME, PASSWORD),
          "--write-recovery-conf",
          "--checkpoint=fast",
          "--no-sync");
    } else if (fetched != null) {
      folder.run("cp", "-R", Path.of(fetched, "data").toString(), "data");
      folder.run("chmod", "700", "data");
    } else {
      Files.writeString(folder.path().resolve("password"), PASSWORD);
      folder.run(
          program("initdb"),
          "--pgdata=data",
          "--username=" + USERNAME,
          "--pwfile=password",
          "--auth=password",
          "--encoding=UTF8",
          "--no-locale",
          "--no-sync");
    }
    return List.of(
        program("postgres"),
        "-Ddata",
        "--port=" + port,
        "--listen_addresses=" + HOST,
        "--unix_socket_directories=",
        "--wal_level=logical",
        "--max_replication_slots=50",
        "--max_wal_senders=50",
        "--timezone=UTC",
        "--fsync=off");
  }

  @Override
  public List<String> requireTls(ServerFolder folder) throws IOException {
    Path access = folder.path().resolve("tls_hba.conf");
    Files.writeString(
        access, "hostssl all all all password\nhostssl replication all all password\n");
    return List.of(
        "--ssl=on",
        "--ssl_cert_file=" + folder.path().resolve("server.pem"),
        "--ssl_key_file=" + folder.path().resolve("server.key"),
        "--hba_file=" + access);
  }

  @Override
  public void copySchema(ServerFolder folder, int port, Database from, String to)
      throws IOException {
    folder.run(
        program("pg_dump"),
        "--schema-only",
        "--no-publications",
        "--file=" + to + ".sql",
        address(from.port(), from.name()));
    folder.run(
        program("psql"),
        "--no-psqlrc",
        "--set=ON_ERROR_STOP=1",
        "--file=" + to + ".sql",
        address(port, to));
  }

  private static String address(int port, String database) {
    return "--dbname=host=%s port=%s user=%s password=%s dbname=%s"
        .formatted(HOST, port, USERNAME, PASSWORD, database);
  }

  @Override
  public void follow(Database replica, int primaryPort) {
    // The base backup names its primary.
  }

  @Override
  public void promote(Database replica) {
    replica.execute("SELECT pg_promote()");
  }

  private String program(String name) {
    return fetched == null ? ServerFolder.program(name) : Path.of(fetched, "bin", name).toString();
  }
}
