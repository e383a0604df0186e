package dev.beamcdc.launcher.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file so that a crash leaves the old one or the new one. */
final class AtomicFile {
  private AtomicFile() {}

  static Path unfinished(Path file) {
    return file.resolveSibling(file.getFileName() + ".next");
  }

  static void write(Path file, byte[] bytes) throws IOException {
    Path next = unfinished(file);
    Files.write(
        next,
        bytes,
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
