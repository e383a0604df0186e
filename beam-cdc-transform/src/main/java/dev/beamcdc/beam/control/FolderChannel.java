package dev.beamcdc.beam.control;

import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A local folder with a file for the status, and one for each request. */
record FolderChannel(String folder) implements ControlChannel {
  private static final String STATUS = "status.json";
  private static final String REQUESTS = "reload-*.json";
  private static final String UNFINISHED = ".next";

  private interface Access<T> {
    T run() throws IOException;
  }

  @Override
  public void publish(JobStatus status) {
    write(STATUS, ControlJson.write(status), StandardOpenOption.WRITE);
  }

  /** An empty file is what a power cut can leave, since a status is not synced. */
  @Override
  public Optional<JobStatus> status() {
    return read(Path.of(folder, STATUS)).filter(it -> !it.isEmpty()).map(ControlJson::readStatus);
  }

  @Override
  public void request(ReloadRequest request) {
    write(nameOf(request), ControlJson.write(request), StandardOpenOption.SYNC);
  }

  @Override
  public List<ReloadRequest> requests() {
    return list(REQUESTS).stream()
        .flatMap(file -> read(file).stream())
        .map(ControlJson::readRequest)
        .toList();
  }

  @Override
  public void remove(ReloadRequest request) {
    delete(Path.of(folder, nameOf(request)));
  }

  @Override
  public void clear() {
    list("{%s,%s}{,%s}".formatted(STATUS, REQUESTS, UNFINISHED)).forEach(this::delete);
    delete(Path.of(folder));
  }

  private static String nameOf(ReloadRequest request) {
    return REQUESTS.replace("*", request.id());
  }

  /** A reader sees the old file or the new one. */
  private void write(String name, String text, OpenOption option) {
    var unused =
        access(
            () -> {
              Path next = Files.createDirectories(Path.of(folder)).resolve(name + UNFINISHED);
              Files.writeString(
                  next,
                  text,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.TRUNCATE_EXISTING,
                  option);
              return Files.move(next, Path.of(folder, name), StandardCopyOption.ATOMIC_MOVE);
            });
  }

  private Optional<String> read(Path file) {
    return access(
        () -> {
          try {
            return Optional.of(Files.readString(file));
          } catch (NoSuchFileException e) {
            return Optional.empty();
          }
        });
  }

  private List<Path> list(String glob) {
    return access(
        () -> {
          List<Path> files = new ArrayList<>();
          try (DirectoryStream<Path> found = Files.newDirectoryStream(Path.of(folder), glob)) {
            found.forEach(files::add);
            return files;
          } catch (NoSuchFileException e) {
            return files;
          }
        });
  }

  /** Leaves a folder that holds someone else's files. */
  private void delete(Path path) {
    var unused =
        access(
            () -> {
              try {
                return Files.deleteIfExists(path);
              } catch (DirectoryNotEmptyException e) {
                return false;
              }
            });
  }

  private <T> T access(Access<T> access) {
    try {
      return access.run();
    } catch (IOException e) {
      throw new CdcException(ErrorCode.IO_ERROR, e.toString());
    }
  }

  @Override
  public String toString() {
    return "the folder " + folder;
  }
}
