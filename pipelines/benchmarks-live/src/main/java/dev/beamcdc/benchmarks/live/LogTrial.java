package dev.beamcdc.benchmarks.live;

import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Has Debezium's engine and then Beam CDC's source drain the same backlog. For each server it
 * prints a line with tabs between the server's name and each reader's elapsed and CPU nanoseconds.
 */
public final class LogTrial {
  private static final int LIMIT_MINUTES = 20;

  private final LogServer kind;
  private final int port;
  private final Path folder;

  private LogTrial(LogServer kind, int port, Path folder) {
    this.kind = kind;
    this.port = port;
    this.folder = folder;
  }

  /** The arguments are an empty folder and the number of changes, a multiple of 200. */
  public static void main(String[] args) throws IOException, InterruptedException {
    for (LogServer kind : LogServer.values()) {
      try (DatabaseServer server = kind.start()) {
        Path folder = Files.createDirectory(Path.of(args[0], kind.name()));
        new LogTrial(kind, server.port(), folder)
            .run(server.newDatabase(LogDrain.DATABASE), Integer.parseInt(args[1]));
      }
    }
  }

  private void run(Database database, int changes) throws IOException, InterruptedException {
    database.execute(kind.createTable);
    drain(EngineLogReader.class, 0);
    drain(OwnLogReader.class, 0);
    kind.backlog(changes / 200).forEach(database::execute);
    List<String> engine = drain(EngineLogReader.class, changes);
    List<String> own = drain(OwnLogReader.class, changes);
    checkState(
        engine.subList(2, 4).equals(own.subList(2, 4)),
        "the readers saw different changes in %s",
        kind.title);
    System.out.println(
        String.join("\t", kind.title, engine.get(0), engine.get(1), own.get(0), own.get(1)));
  }

  /** Returns the fields of {@link LogDrain#report}. */
  private List<String> drain(Class<?> reader, int changes)
      throws IOException, InterruptedException {
    Path report = folder.resolve("report");
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms1g",
                "-Xmx1g",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                System.getProperty("java.class.path"),
                reader.getName(),
                kind.name(),
                String.valueOf(port),
                folder.toString(),
                String.valueOf(changes))
            .redirectOutput(report.toFile())
            .redirectError(log.toFile())
            .start();
    try {
      if (!process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
        throw new IOException(reader.getSimpleName() + " failed:\n" + Files.readString(log));
      }
      return List.of(Files.readString(report).strip().split("\t", -1));
    } finally {
      process.destroyForcibly();
    }
  }
}
