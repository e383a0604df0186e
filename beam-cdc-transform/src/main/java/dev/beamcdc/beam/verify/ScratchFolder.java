package dev.beamcdc.beam.verify;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A temporary folder that only this user can read. It is removed after Ctrl-C too. */
final class ScratchFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchFolder.class);

  final Path path;
  private final Thread hook = new Thread(this::delete);

  ScratchFolder() {
    try {
      path = Files.createTempDirectory("beam-cdc-verify-");
    } catch (IOException e) {
      throw new CdcException(ErrorCode.UNUSABLE_FILE, "cannot make a temporary folder: " + e);
    }
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Under another name, no thread that is still running can add a file. */
  private void delete() {
    try {
      Path moved = Files.move(path, path.resolveSibling(path.getFileName() + "-done"));
      MoreFiles.deleteRecursively(moved, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LOG.debug("The temporary folder {} is gone, or cannot be removed", path);
    }
  }

  @Override
  public void close() {
    delete();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      LOG.debug("The process is ending");
    }
  }
}
