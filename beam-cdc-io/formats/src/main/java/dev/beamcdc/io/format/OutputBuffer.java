package dev.beamcdc.io.format;

import dev.beamcdc.annotation.Internal;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Collects bytes for one thread. A ByteArrayOutputStream would take a lock for each write. */
@Internal
public class OutputBuffer extends OutputStream {
  private static final int FIRST_CAPACITY = 1024;
  private static final int MOST_KEPT = 1024 * 1024;
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;

  private byte[] bytes = new byte[FIRST_CAPACITY];
  protected int size;

  @Override
  public final void write(int b) {
    room(1)[size++] = (byte) b;
  }

  @Override
  public final void write(byte[] more, int offset, int length) {
    System.arraycopy(more, offset, room(length), size, length);
    size += length;
  }

  public final int size() {
    return size;
  }

  /** Forgets all but the first bytes. */
  public final void truncate(int kept) {
    size = kept;
    if (kept == 0 && bytes.length > MOST_KEPT) {
      bytes = new byte[FIRST_CAPACITY];
    }
  }

  /** A view that is valid until the next write. */
  public final Bytes bytes() {
    return new Bytes(bytes, 0, size);
  }

  /** Moves all bytes to a stream. */
  public final void drainTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
    truncate(0);
  }

  /** The array, with room for this many bytes after the first {@link #size}. */
  protected final byte[] room(int more) {
    if (more > bytes.length - size) {
      int doubled = (int) Math.min(MAX_CAPACITY, 2L * bytes.length);
      bytes = Arrays.copyOf(bytes, Math.max(doubled, Math.addExact(size, more)));
    }
    return bytes;
  }
}
