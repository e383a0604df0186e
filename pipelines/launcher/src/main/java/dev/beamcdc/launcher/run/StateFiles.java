package dev.beamcdc.launcher.run;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.beamcdc.launcher.config.JobPlaces;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** A job's state folder, as other commands than {@code run} see it. */
public record StateFiles(Path folder) {
  /** Whether a job has ever started here. */
  public boolean holdsJob() {
    return Files.exists(folder.resolve(StateFolder.MANIFEST));
  }

  /** Whether a running job has locked it. */
  public boolean isInUse() {
    if (!Files.isRegularFile(folder.resolve(StateFolder.LOCK))) {
      return false;
    }
    try (var lock = FileChannel.open(folder.resolve(StateFolder.LOCK), StandardOpenOption.READ)) {
      return lock.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Removes the job's files, and then the folder if nothing else is in it.
   *
   * @param first runs before that, while no job can start here
   */
  public void remove(Runnable first) {
    if (!holdsJob()) {
      first.run();
      // All that a job on a cluster leaves here.
      if (folder.resolve(JobPlaces.ID_FILE).toFile().delete()) {
        deleteIfEmpty(folder);
      }
      return;
    }
    try (var lock = StateFolder.lock(folder)) {
      first.run();
      Path checkpoints = folder.resolve(StateFolder.CHECKPOINTS);
      for (Path run : runsIn(checkpoints)) {
        MoreFiles.deleteRecursively(run, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      deleteIfEmpty(checkpoints);
      // The manifest goes late, so that an interrupted removal can be repeated.
      for (String name :
          List.of(KeyFile.NAME, MaskKeyFile.NAME, JobPlaces.ID_FILE, StateFolder.MANIFEST)) {
        Files.deleteIfExists(AtomicFile.unfinished(folder.resolve(name)));
        Files.deleteIfExists(folder.resolve(name));
      }
      Files.deleteIfExists(folder.resolve(StateFolder.LOCK));
      deleteIfEmpty(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(new IOException("cannot remove " + folder + " (" + e + ")"));
    }
  }

  private static List<Path> runsIn(Path checkpoints) throws IOException {
    if (!Files.isDirectory(checkpoints)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(checkpoints)) {
      return entries.filter(it -> it.getFileName().toString().matches("run-\\d{6,18}")).toList();
    }
  }

  /** A link or a mount point is the user's own, and stays. */
  private static void deleteIfEmpty(Path folder) {
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      var unused = folder.toFile().delete();
    }
  }
}
