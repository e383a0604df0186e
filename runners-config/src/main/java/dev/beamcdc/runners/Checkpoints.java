package dev.beamcdc.runners;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * A local folder of Flink's checkpoints. Each run writes a folder of its own, so that it cannot
 * harm the checkpoint that it started from.
 */
public record Checkpoints(Path folder) {
  private static final String RUN = "run-";

  /**
   * Some file systems keep only whole seconds, and then the names decide. A later checkpoint has a
   * higher number, and the savepoint that ends a run has the longest name.
   */
  private static final Comparator<Path> OLDEST_FIRST =
      Comparator.<Path>comparingLong(
              it -> it.resolve(CheckpointMetadata.FILE).toFile().lastModified())
          .thenComparingInt(it -> it.toString().length())
          .thenComparing(Comparator.naturalOrder());

  /** The folder of the newest complete checkpoint. */
  public Optional<Path> latest() throws IOException {
    for (Path run : runsNewestFirst()) {
      Optional<Path> newest =
          entries(run).stream()
              .filter(
                  checkpoint -> Files.isRegularFile(checkpoint.resolve(CheckpointMetadata.FILE)))
              .max(OLDEST_FIRST);
      if (newest.isPresent()) {
        return newest;
      }
    }
    return Optional.empty();
  }

  /** When the newest checkpoint was completed. */
  public Optional<Instant> latestTime() throws IOException {
    Optional<Path> latest = latest();
    return latest.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Files.getLastModifiedTime(latest.get().resolve(CheckpointMetadata.FILE)).toInstant());
  }

  /**
   * Removes all but the latest checkpoint's run, and RocksDB's live files. No job may be running.
   */
  void tidy() throws IOException {
    Optional<Path> latest = latest();
    for (Path run : runsNewestFirst()) {
      if (latest.isEmpty() || !latest.get().startsWith(run)) {
        // Unlike others, this tolerates a Flink that is still removing its own files.
        FileUtils.deleteDirectory(run.toFile());
      } else {
        FileUtils.deleteDirectory(workFolder(run).toFile());
      }
    }
  }

  /** RocksDB's live files. A resume never needs them. */
  static Path workFolder(Path run) {
    return run.resolve("rocksdb");
  }

  /** It will hold rows, so only this user may read it. */
  Path newRun() throws IOException {
    long last = runsNewestFirst().stream().mapToLong(Checkpoints::number).max().orElse(0);
    return Files.createDirectory(
        folder.resolve(String.format(Locale.ROOT, RUN + "%06d", last + 1)),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private List<Path> runsNewestFirst() throws IOException {
    return entries(folder).stream()
        .filter(entry -> String.valueOf(entry.getFileName()).matches(RUN + "[0-9]{6,18}"))
        .sorted(Comparator.comparingLong(Checkpoints::number).reversed())
        .toList();
  }

  private static long number(Path run) {
    return Long.parseLong(String.valueOf(run.getFileName()).substring(RUN.length()));
  }

  private static List<Path> entries(Path parent) throws IOException {
    if (!Files.isDirectory(parent)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(parent)) {
      return entries.toList();
    }
  }
}
