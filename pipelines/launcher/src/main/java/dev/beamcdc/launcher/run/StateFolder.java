package dev.beamcdc.launcher.run;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.beam.connector.StreamOptions;
import dev.beamcdc.launcher.config.StateSettings;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.runners.Checkpoints;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.beam.sdk.Pipeline;
import org.jspecify.annotations.Nullable;

/**
 * A streaming job's folder: {@code job.json}, a lock and the checkpoints. It is made only once the
 * source has proved unbounded.
 */
final class StateFolder implements AutoCloseable {
  static final String MANIFEST = "job.json";
  static final String CHECKPOINTS = "checkpoints";
  static final String LOCK = "lock";

  /** A command such as {@code status} holds the lock for an instant, to see whether it is free. */
  private static final int LOCK_TRIES = 10;

  private static final Duration LOCK_PAUSE = Duration.ofMillis(30);

  private final Path folder;
  private final Map<String, String> settings;
  private Manifest manifest = Manifest.ofNewStream();
  private @Nullable FileChannel lock;

  StateFolder(StateSettings stateSettings) {
    this.folder = stateSettings.folder();
    this.settings = stateSettings.settings();
  }

  Path path() {
    return folder;
  }

  Checkpoints checkpoints() {
    return new Checkpoints(folder.resolve(CHECKPOINTS));
  }

  /** Gives the connectors what earlier runs left them. It comes before the source is applied. */
  void recall(StreamOptions options) throws IOException {
    if (lock == null && Files.exists(folder.resolve(MANIFEST))) {
      lock = lock(folder);
      manifest = Manifest.read(folder.resolve(MANIFEST));
    }
    options.setStreamId(manifest.streamId());
  }

  /**
   * Takes the folder for an unbounded source, before the sink is applied.
   *
   * @return whether there is a checkpoint to resume from
   */
  boolean claim() throws IOException {
    if (lock == null) {
      lock = lock(folder);
    }
    if (checkpoints().latest().isEmpty()) {
      if (manifest.checkpointed()) {
        throw refusal("its checkpoints are gone");
      }
      return false;
    }
    if (!Files.exists(folder.resolve(MANIFEST))) {
      throw refusal("its " + MANIFEST + " is gone");
    }
    if (!changedSettings().isEmpty()) {
      throw refusal(
          "the file has changed in "
              + String.join(", ", changedSettings())
              + " since the checkpoint was taken");
    }
    manifest = manifest.withCheckpoint();
    return true;
  }

  /** Stores what the next run needs to know of this pipeline, which is about to run. */
  void remember(Pipeline pipeline) throws IOException {
    Set<String> steps = StatefulSteps.of(pipeline);
    Set<String> gone = new TreeSet<>(Sets.difference(manifest.statefulSteps(), steps));
    if (manifest.checkpointed() && !gone.isEmpty()) {
      throw refusal("it holds the state of steps that the job no longer has, " + gone);
    }
    manifest = manifest.forRun(settings, steps);
    manifest.write(folder.resolve(MANIFEST));
    // Checkpoints hold rows.
    Files.createDirectories(
        folder.resolve(CHECKPOINTS),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Notes that the run which just ended left a checkpoint, if it did. */
  void afterRun() throws IOException {
    if (!manifest.checkpointed() && checkpoints().latest().isPresent()) {
      manifest = manifest.withCheckpoint();
      manifest.write(folder.resolve(MANIFEST));
    }
  }

  private Set<String> changedSettings() {
    Set<String> keys = new TreeSet<>(Sets.union(settings.keySet(), manifest.settings().keySet()));
    keys.removeAll(Maps.difference(settings, manifest.settings()).entriesInCommon().keySet());
    return keys;
  }

  /** The system frees the lock when the process ends, however it does. */
  static FileChannel lock(Path folder) throws IOException {
    if (Files.isRegularFile(folder)) {
      throw new UsageException(folder + " is a file, and state-dir needs a folder");
    }
    Files.createDirectories(folder);
    var lock =
        FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
      if (tryLock(lock)) {
        return lock;
      }
      Uninterruptibles.sleepUninterruptibly(LOCK_PAUSE);
    }
    lock.close();
    throw new UsageException(
        "another run is using " + folder + "; stop it, or give this job its own state-dir");
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  private UsageException refusal(String cause) {
    return new UsageException(
        "cannot resume from %s: %s. To start over, remove that folder or choose another state-dir"
            .formatted(folder, cause));
  }

  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }
}
