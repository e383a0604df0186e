package dev.beamcdc.io.testdb;

import static dev.beamcdc.io.testdb.DatabaseServer.HOST;
import static dev.beamcdc.io.testdb.DatabaseServer.PASSWORD;
import static dev.beamcdc.io.testdb.DatabaseServer.USERNAME;
import static dev.beamcdc.io.testdb.ServerFolder.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machine's MariaDB, or the MySQL that {@code bin/test-servers} fetched. */
final class MysqlInstallation implements Installation {
  private static final AtomicInteger LAST_SERVER_ID = new AtomicInteger(1);

  private final @Nullable String fetched = System.getenv("TEST_MYSQL_HOME");

  @Override
  public Flavour flavour() {
    return fetched == null ? Flavour.MARIADB : Flavour.MYSQL;
  }

  @Override
  public String urlScheme() {
    return "mariadb";
  }

  @Override
  public String adminDatabase() {
    return "mysql";
  }

  @Override
  public String stopSignal() {
    return "TERM";
  }

  @Override
  public List<String> prepare(ServerFolder folder, int port, @Nullable DatabaseServer primary)
      throws IOException {
    String data = "--datadir=" + folder.path().resolve("data");
    // A server that starts removes the temporary tables in its folder, which crashes their owner.
    String temporary = "--tmpdir=" + folder.path();
    List<String> command = new ArrayList<>();
    if (fetched == null) {
      String logSize = "--innodb-log-file-size=32M";
      folder.run(
          program("mariadb-install-db"),
          "--no-defaults",
          data,
          temporary,
          logSize,
          "--skip-test-db");
      command.addAll(List.of(program("mariadbd"), "--no-defaults", logSize, "--log-slave-updates"));
    } else {
      folder.run("cp", "-R", Path.of(fetched, "data").toString(), "data");
      command.addAll(
          List.of(
              Path.of(fetched, "bin", "mysqld").toString(),
              "--no-defaults",
              "--mysqlx=OFF",
              "--innodb-use-native-aio=0",
              "--sync-binlog=0"));
    }
    Path user = folder.path().resolve("user.sql");
    Files.writeString(
        user,
        """
        SET sql_log_bin = 0;
        CREATE USER IF NOT EXISTS '%1$s'@'%2$s' IDENTIFIED BY '%3$s';
        GRANT ALL ON *.* TO '%1$s'@'%2$s' WITH GRANT OPTION;
        """
            .formatted(USERNAME, HOST, PASSWORD));
    command.addAll(
        List.of(
            data,
            temporary,
            "--init-file=" + user,
            "--port=" + port,
            "--bind-address=" + HOST,
            "--socket=socket",
            "--skip-name-resolve",
            "--character-set-server=utf8mb4",
            "--default-time-zone=+00:00",
            "--innodb-flush-log-at-trx-commit=2",
            "--log-bin=binlog",
            "--binlog-format=ROW",
            "--binlog-row-image=FULL",
            "--binlog-row-metadata=FULL",
            "--server-id=" + (primary == null ? 1 : LAST_SERVER_ID.incrementAndGet())));
    return command;
  }

  /** MariaDB has no such settings: it always writes GTIDs. */
  List<String> withGtids() {
    return fetched == null ? List.of() : List.of("--gtid-mode=ON", "--enforce-gtid-consistency=ON");
  }

  @Override
  public List<String> requireTls(ServerFolder folder) {
    return List.of(
        "--require-secure-transport=ON",
        "--ssl-ca=" + folder.path().resolve("authority.pem"),
        "--ssl-cert=" + folder.path().resolve("server.pem"),
        "--ssl-key=" + folder.path().resolve("server.key"));
  }

  @Override
  public void copySchema(ServerFolder folder, int port, Database from, String to)
      throws IOException {
    folder.run(
        command(
            "mariadb-dump", from.port(), "--no-data", "--result-file=" + to + ".sql", from.name()));
    folder.run(command("mariadb", port, "--execute=source " + to + ".sql", to));
  }

  private static String[] command(String name, int port, String... arguments) {
    String[] login = {
      "--no-defaults",
      "--host=" + HOST,
      "--port=" + port,
      "--user=" + USERNAME,
      "--password=" + PASSWORD
    };
    return Stream.of(new String[] {program(name)}, login, arguments)
        .flatMap(Arrays::stream)
        .toArray(String[]::new);
  }

  @Override
  public void follow(Database replica, int primaryPort) {
    String change =
        fetched == null
            ? "CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%s, MASTER_USER='%s',"
                + " MASTER_PASSWORD='%s', MASTER_USE_GTID=slave_pos"
            : "CHANGE REPLICATION SOURCE TO SOURCE_HOST='%s', SOURCE_PORT=%s, SOURCE_USER='%s',"
                + " SOURCE_PASSWORD='%s', SOURCE_AUTO_POSITION=1, GET_SOURCE_PUBLIC_KEY=1";
    replica.execute(change.formatted(HOST, primaryPort, USERNAME, PASSWORD), "START REPLICA");
  }

  @Override
  public void promote(Database replica) {
    replica.execute("STOP REPLICA", "RESET REPLICA ALL");
  }
}
