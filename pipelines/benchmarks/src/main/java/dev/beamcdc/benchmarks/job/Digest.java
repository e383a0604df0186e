package dev.beamcdc.benchmarks.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stands for a folder's changes, in any order: each one's table, time, operation and rows. */
public record Digest(long changes, long hash) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PAYLOAD = "},\"payload\":";

  /** DuckDB leaves them out of a fraction of a second. */
  private static final Pattern ZEROS_AFTER_TIME =
      Pattern.compile("0(?<=:\\d\\d\\.\\d{1,5}0)0*(?=\")");

  public static Digest of(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList().parallelStream()
          .map(Digest::ofFile)
          .reduce(new Digest(0, 0), Digest::plus);
    }
  }

  private static Digest ofFile(Path file) {
    var digest = new Digest(0, 0);
    try (BufferedReader in = Files.newBufferedReader(file)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        int payload = line.indexOf(PAYLOAD);
        JsonNode event =
            JSON.readTree(payload < 0 ? line : line.substring(payload + PAYLOAD.length()));
        String change =
            Stream.of("/source/table", "/source/ts_ms", "/op", "/before", "/after")
                .map(path -> event.requiredAt(path).toString())
                .collect(joining(" "));
        change = ZEROS_AFTER_TIME.matcher(change).replaceAll("");
        digest =
            digest.plus(new Digest(1, Hashing.murmur3_128().hashString(change, UTF_8).asLong()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return digest;
  }

  /** The digest of so many copies of the changes. */
  Digest times(int copies) {
    return new Digest(changes * copies, hash * copies);
  }

  private Digest plus(Digest other) {
    return new Digest(changes + other.changes, hash + other.hash);
  }
}
