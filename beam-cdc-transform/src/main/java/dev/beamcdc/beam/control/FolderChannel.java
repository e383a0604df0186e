package dev.beamcdc.beam.control;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local folder with a file for the status, and one for each request. */
final class FolderChannel extends KeyValueChannel {
  private static final long serialVersionUID = 1;

  private static final String JSON = ".json";
  private static final String UNFINISHED = ".next";

  private final String folder;

  FolderChannel(String folder) {
    this.folder = folder;
  }

  @Override
  protected List<String> find(String prefix) {
    List<String> texts = new ArrayList<>();
    for (Path file : list(prefix + "*" + JSON)) {
      try {
        texts.add(Files.readString(file));
      } catch (NoSuchFileException e) {
        // The job has just removed this request.
      } catch (IOException e) {
        throw failure(e);
      }
    }
    return texts;
  }

  @Override
  protected void put(String name, String text) {
    try {
      Path next = Files.createDirectories(Path.of(folder)).resolve(name + UNFINISHED);
      Files.writeString(next, text, CREATE, TRUNCATE_EXISTING, SYNC);
      Files.move(next, Path.of(folder, name + JSON), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  protected void delete(String name) {
    delete(Path.of(folder, name + JSON));
  }

  @Override
  public void clear() {
    list("{%s,%s*}{%s,%s}".formatted(STATUS, REQUEST, JSON, UNFINISHED))
        .forEach(FolderChannel::delete);
    delete(Path.of(folder));
  }

  private List<Path> list(String glob) {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(Path.of(folder), glob)) {
      found.forEach(files::add);
      return files;
    } catch (NoSuchFileException e) {
      return files;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void delete(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException e) {
      // What is left in it is someone else's.
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static CdcException failure(IOException cause) {
    return new CdcException(ErrorCode.IO_ERROR, cause.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FolderChannel channel && channel.folder.equals(folder);
  }

  @Override
  public int hashCode() {
    return folder.hashCode();
  }

  @Override
  public String toString() {
    return "the folder " + folder;
  }
}
