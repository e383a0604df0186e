package dev.beamcdc.io.testdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A private server, ready for change capture. It ends with the JVM at the latest. */
public final class DatabaseServer implements AutoCloseable {
  public static final String HOST = "127.0.0.1";
  public static final String USERNAME = "tester";
  public static final String PASSWORD = "test-password";

  /**
   * Runs the server until a line arrives on standard input. That input also ends when the JVM does,
   * even by kill -9, which a shutdown hook would miss.
   */
  private static final String SUPERVISOR =
      """
      signal=$1 folder=$2; shift 2
      trap '' INT
      "$@" & server=$!
      read -r order; kill -s "$signal" $server; wait $server
      [ -n "$order" ] || rm -rf "$folder"
      """;

  private static @Nullable DatabaseServer postgres;
  private static @Nullable DatabaseServer secondPostgres;
  private static @Nullable DatabaseServer mariadb;

  private final Installation installation;
  private final boolean tls;
  private final ServerFolder folder;
  private final List<String> command = new ArrayList<>();
  private final int port;
  private @Nullable Process supervisor;
  private int databases;

  private DatabaseServer(
      Installation installation,
      @Nullable DatabaseServer primary,
      boolean tls,
      List<String> settings) {
    this.installation = installation;
    this.tls = tls;
    try {
      folder = new ServerFolder();
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = socket.getLocalPort();
      }
      command.addAll(List.of("sh", "-c", SUPERVISOR, "sh", installation.stopSignal()));
      command.add(folder.path().toString());
      command.addAll(installation.prepare(folder, port, primary));
      if (tls) {
        Certificates.issue(folder);
        command.addAll(installation.requireTls(folder));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    command.addAll(settings);
    start();
  }

  /** The shared PostgreSQL, with {@code wal_level=logical}. The user is a superuser. */
  public static synchronized DatabaseServer postgres() {
    if (postgres == null) {
      postgres = newPostgres();
    }
    return postgres;
  }

  /** Another shared PostgreSQL, for a sink that restarts while its source stays up. */
  public static synchronized DatabaseServer secondPostgres() {
    if (secondPostgres == null) {
      secondPostgres = newPostgres();
    }
    return secondPostgres;
  }

  /**
   * The shared MariaDB, with server id 1 and a binary log of full rows and full row metadata. The
   * user has every privilege. Under {@code bin/test-servers} it is MySQL: see {@link #flavour}.
   */
  public static synchronized DatabaseServer mariadb() {
    if (mariadb == null) {
      mariadb = new DatabaseServer(new MysqlInstallation(), null, false, List.of());
    }
    return mariadb;
  }

  /**
   * A PostgreSQL for one test, which closes it.
   *
   * @param settings such as {@code --synchronous_standby_names=*}, which override the usual ones
   */
  public static DatabaseServer newPostgres(String... settings) {
    return new DatabaseServer(new PostgresInstallation(), null, false, List.of(settings));
  }

  /**
   * A MariaDB or MySQL with GTIDs for one test, which closes it.
   *
   * @param settings such as {@code --binlog-row-metadata=MINIMAL}, which override the usual ones
   */
  public static DatabaseServer newMariadb(String... settings) {
    return newServer(new MysqlInstallation(), null, false, settings);
  }

  /** A PostgreSQL for one test that refuses connections without TLS. */
  public static DatabaseServer newPostgresWithTls() {
    return newServer(new PostgresInstallation(), null, true);
  }

  /** A MariaDB or MySQL for one test that refuses connections without TLS. */
  public static DatabaseServer newMariadbWithTls() {
    return newServer(new MysqlInstallation(), null, true);
  }

  /**
   * A replica of this server, which must not be a shared one. PostgreSQL's is a streaming standby.
   * MariaDB's and MySQL's follow by GTID, and write a binary log of their own.
   */
  public DatabaseServer newReplica(String... settings) {
    DatabaseServer replica = newServer(installation, this, false, settings);
    installation.follow(replica.admin(), port);
    return replica;
  }

  /** Makes this replica a primary. What it has not received by now, it never gets. */
  public void promote() {
    installation.promote(admin());
  }

  private static DatabaseServer newServer(
      Installation installation,
      @Nullable DatabaseServer primary,
      boolean tls,
      String... settings) {
    List<String> all = new ArrayList<>();
    if (installation instanceof MysqlInstallation mysql) {
      all.addAll(mysql.withGtids());
    }
    all.addAll(List.of(settings));
    return new DatabaseServer(installation, primary, tls, all);
  }

  public Flavour flavour() {
    return installation.flavour();
  }

  /** With TLS, the PEM file of the authority that signed the certificate for {@link #HOST}. */
  public Path authority() {
    return folder.path().resolve("authority.pem");
  }

  /** With TLS, the PEM file of an authority that signed nothing. */
  public Path wrongAuthority() {
    return folder.path().resolve("stranger.pem");
  }

  /** Whether this ASCII text is in the write-ahead log or the binary log, as every write is. */
  public boolean hasLogged(String text) throws IOException {
    Path data = folder.path().resolve("data");
    boolean isPostgres = flavour() == Flavour.POSTGRES;
    try (var logs =
        Files.newDirectoryStream(
            isPostgres ? data.resolve("pg_wal") : data, isPostgres ? "0*" : "binlog.0*")) {
      for (Path log : logs) {
        if (Files.readString(log, ISO_8859_1).contains(text)) {
          return true;
        }
      }
    }
    return false;
  }

  public int port() {
    return port;
  }

  /** Creates an empty database named {@code test1}, {@code test2} and so on. */
  public synchronized Database newDatabase() {
    return newDatabase("test" + ++databases);
  }

  public Database newDatabase(String name) {
    admin().execute("CREATE DATABASE " + name);
    return database(name);
  }

  /**
   * A new database with the schema of one on any server, as the product's own programs dump and
   * load it.
   */
  public Database newDatabaseLike(Database original) {
    Database copy = newDatabase();
    try {
      installation.copySchema(folder, port, original, copy.name());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy;
  }

  /** Stops the server and keeps its data. Call {@link #start} before the test ends. */
  public synchronized void stop() {
    if (supervisor != null) {
      try (var orders = supervisor.getOutputStream()) {
        orders.write("stop\n".getBytes(UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      supervisor.onExit().join();
      supervisor = null;
    }
  }

  /** Starts a stopped server on its old port, and returns once it accepts connections. */
  public synchronized void start() {
    if (supervisor == null) {
      try {
        supervisor = folder.start(command);
        awaitConnection();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public void restart() {
    stop();
    start();
  }

  /** Stops a server that one test had to itself, and deletes its data. */
  @Override
  public void close() {
    stop();
    folder.delete();
  }

  private void awaitConnection() throws IOException {
    Instant deadline = Instant.now().plusSeconds(240);
    while (true) {
      try {
        admin().connect().close();
        return;
      } catch (SQLException e) {
        if (Instant.now().isAfter(deadline)) {
          throw new IOException("The server did not start:\n" + folder.log(), e);
        }
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
  }

  /** The database that every server has, for statements about the server itself. */
  public Database admin() {
    return database(installation.adminDatabase());
  }

  /** A database that exists already, such as a replica's copy of one. */
  public Database database(String name) {
    String url = "jdbc:" + installation.urlScheme() + "://" + HOST + ":" + port + "/" + name;
    boolean asksForTls = tls && flavour() != Flavour.POSTGRES;
    return new Database(name, asksForTls ? url + "?sslMode=trust" : url, USERNAME, PASSWORD);
  }
}
