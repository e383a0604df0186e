package dev.beamcdc.launcher.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.beamcdc.launcher.failure.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** Keeps a one-way check value of a job's mask key in its state folder. */
final class MaskKeyFile {
  static final String NAME = "mask-key-check";

  private static final String VERSION = "1 ";

  private MaskKeyFile() {}

  /**
   * Notes the key of a run that is about to start.
   *
   * @param check 0 if the job has no key
   * @param keepsRows whether what earlier runs wrote stays, so that the key must be theirs
   */
  static void update(Path stateFolder, long check, boolean keepsRows) throws IOException {
    Path file = stateFolder.resolve(NAME);
    String line = VERSION + HexFormat.of().toHexDigits(check);
    if (keepsRows && Files.exists(file)) {
      String stored = Files.readString(file, ISO_8859_1).strip();
      if (!stored.matches(VERSION + "[0-9a-f]{16}")) {
        throw new UsageException(
            file + " is damaged or from a later release, so the job cannot resume");
      }
      if (check != 0 && !stored.equals(line)) {
        throw new UsageException(
            "cannot resume from "
                + stateFolder
                + ": mask-key has changed, so new rows would not match those that were written."
                + " Use the earlier key, or start over with an empty sink and a new state-dir");
      }
    } else if (check == 0) {
      Files.deleteIfExists(file);
    } else {
      AtomicFile.write(file, (line + "\n").getBytes(ISO_8859_1));
    }
  }
}
