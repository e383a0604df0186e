package dev.beamcdc.beam.verify;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.google.common.primitives.Ints;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** Any number of items, partitioned by their keys' digests. Most of a large one is on disk. */
final class Spill<T extends Spill.Item> implements AutoCloseable {
  private static final int PARTITIONS = 256;
  private static final int BUFFER_BYTES = 32 << 10;

  /** Decoded items take several times as much memory. */
  private static final long SLICE_BYTES = 8 << 20;

  interface Item {
    KeyDigest id();

    /** It starts with the {@link #id}. */
    byte[] encode();
  }

  /** One of several equal shares of a partition's keys. */
  record Slice(int partition, int share, int shares) {}

  private final Path folder;
  private final String name = UUID.randomUUID().toString();
  private final Function<byte[], T> decoder;
  private final Map<Integer, ByteArrayOutputStream> buffers = new HashMap<>();
  private final Map<Integer, Long> bytesOnDisk = new HashMap<>();
  private long count;

  Spill(Path folder, Function<byte[], T> decoder) {
    this.folder = folder;
    this.decoder = decoder;
  }

  long count() {
    return count;
  }

  void add(T item) {
    int partition = Math.floorMod(item.id().low(), PARTITIONS);
    var buffer = buffers.computeIfAbsent(partition, unused -> new ByteArrayOutputStream());
    byte[] bytes = item.encode();
    buffer.writeBytes(Ints.toByteArray(bytes.length));
    buffer.writeBytes(bytes);
    count++;
    if (buffer.size() >= BUFFER_BYTES) {
      flush(partition);
    }
  }

  /** Frees its buffers unless they are tiny, since the spills of many tables wait side by side. */
  void release() {
    if (buffers.values().stream().mapToInt(ByteArrayOutputStream::size).sum() > BUFFER_BYTES / 4) {
      List.copyOf(buffers.keySet()).forEach(this::flush);
    }
  }

  private void flush(int partition) {
    ByteArrayOutputStream buffer = buffers.remove(partition);
    if (buffer != null) {
      try (OutputStream file = Files.newOutputStream(file(partition), CREATE, APPEND)) {
        buffer.writeTo(file);
      } catch (IOException e) {
        throw unusable(e);
      }
      bytesOnDisk.merge(partition, (long) buffer.size(), Long::sum);
    }
  }

  /** Slices that cover all keys, each so small that these spills' items of it fit in memory. */
  static List<Slice> slices(List<Spill<?>> spills) {
    List<Slice> slices = new ArrayList<>();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      long bytes = 0;
      for (Spill<?> spill : spills) {
        bytes += spill.bytesOnDisk.getOrDefault(partition, 0L);
      }
      int shares = Math.toIntExact(bytes / SLICE_BYTES + 1);
      for (int share = 0; share < shares; share++) {
        slices.add(new Slice(partition, share, shares));
      }
    }
    return slices;
  }

  void forEach(Consumer<T> reader) {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      forEach(new Slice(partition, 0, 1), reader);
    }
  }

  void forEach(Slice slice, Consumer<T> reader) {
    try {
      Long stored = bytesOnDisk.get(slice.partition());
      if (stored != null) {
        try (var file = new BufferedInputStream(Files.newInputStream(file(slice.partition())))) {
          read(file, stored, slice, reader);
        }
      }
      ByteArrayOutputStream buffer = buffers.get(slice.partition());
      if (buffer != null) {
        read(new ByteArrayInputStream(buffer.toByteArray()), buffer.size(), slice, reader);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private void read(InputStream stream, long length, Slice slice, Consumer<T> reader)
      throws IOException {
    var in = new DataInputStream(stream);
    long left = length;
    while (left > 0) {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      left -= Integer.BYTES + bytes.length;
      long high = KeyDigest.read(new ByteReader(bytes)).high();
      if (Math.floorMod(high, slice.shares()) == slice.share()) {
        reader.accept(decoder.apply(bytes));
      }
    }
  }

  private Path file(int partition) {
    return folder.resolve(name + "-" + partition);
  }

  private CdcException unusable(IOException cause) {
    return new CdcException(
        ErrorCode.UNUSABLE_FILE,
        "cannot keep temporary files in %s (%s); name another folder with -Djava.io.tmpdir"
            .formatted(folder, cause.getMessage()));
  }

  /** It is empty afterwards, and can be filled again. */
  @Override
  public void close() {
    try {
      for (int partition : bytesOnDisk.keySet()) {
        Files.deleteIfExists(file(partition));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    bytesOnDisk.clear();
    buffers.clear();
    count = 0;
  }
}
