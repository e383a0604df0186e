package dev.beamcdc.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A source, a JDBC sink and a pipeline file between them, for the tests of {@code verify}. */
final class VerifiedCopy {
  final Database source;
  final Database sink;
  final Path file;
  private final String vendor;

  /** Each is {@code postgres} or {@code mariadb}, and the sink may be {@code sqlite}. */
  VerifiedCopy(String sourceVendor, String sinkVendor, Path folder) {
    vendor = sourceVendor;
    source = server(sourceVendor).newDatabase();
    sink =
        sinkVendor.equals("sqlite")
            ? new Database("", "jdbc:sqlite:" + folder.resolve("sink.db"), "", "")
            : server(sinkVendor).newDatabase();
    file = folder.resolve("job.yaml");
  }

  private static DatabaseServer server(String vendor) {
    return vendor.equals("postgres") ? DatabaseServer.postgres() : DatabaseServer.mariadb();
  }

  /** The whole file. Every table goes to {@code public}, unless the rest has routes. */
  String yaml(String mode, String rest) {
    boolean isPostgres = vendor.equals("postgres");
    return """
        sink: {type: jdbc, url: '%s', username: %s, password: %s}
        source:
          type: %s
          hostname: 127.0.0.1
          port: %s
          username: %2$s
          password: %3$s
          tables: %s.\\.*
          scan.startup.mode: %s
        """
            .formatted(
                sink.url(),
                DatabaseServer.USERNAME,
                DatabaseServer.PASSWORD,
                vendor,
                server(vendor).port(),
                source.name() + (isPostgres ? ".public" : ""),
                mode)
        + (isPostgres && !mode.equals("snapshot") ? "  slot.name: " + source.name() + "\n" : "")
        + rest
        + (rest.contains("route:")
            ? ""
            : "\nroute: [{source-table: '\\.*', sink-table: public.<>, replace-symbol: <>}]\n");
  }

  void write(String yaml) throws IOException {
    Files.writeString(file, yaml);
  }

  void takeSnapshot(String rest) throws IOException {
    write(yaml("snapshot", rest));
    Outcome outcome = Outcome.of("run", file.toString(), "--profile=direct");
    assertEquals(0, outcome.status(), outcome.err());
  }

  Outcome tryToVerify(String... options) {
    List<String> arguments = new ArrayList<>(List.of("verify", file.toString()));
    arguments.addAll(List.of(options));
    return Outcome.of(arguments.toArray(String[]::new));
  }

  /** Returns the report. */
  String verify(int status, String... options) {
    Outcome outcome = tryToVerify(options);
    assertEquals(status, outcome.status(), outcome.out() + outcome.err());
    return outcome.out();
  }
}
