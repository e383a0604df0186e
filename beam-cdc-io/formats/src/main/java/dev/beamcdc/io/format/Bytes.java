package dev.beamcdc.io.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.annotation.Internal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A view of part of an array, compared by its content. */
public final class Bytes implements Comparable<Bytes> {
  private final byte[] array;
  private final int start;
  private final int end;

  public Bytes(byte[] array, int start, int end) {
    this.array = array;
    this.start = start;
    this.end = end;
  }

  public static Bytes of(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  public static Bytes of(String text) {
    return of(text.getBytes(UTF_8));
  }

  public byte[] array() {
    return array;
  }

  public int start() {
    return start;
  }

  public int length() {
    return end - start;
  }

  public boolean isEmpty() {
    return start == end;
  }

  public Bytes first(int count) {
    return new Bytes(array, start, start + count);
  }

  public Bytes skip(int count) {
    return new Bytes(array, start + count, end);
  }

  /** Without the spaces, tabs and line ends in front. */
  public Bytes stripLeading() {
    int at = start;
    while (at < end
        && (array[at] == ' ' || array[at] == '\t' || array[at] == '\r' || array[at] == '\n')) {
      at++;
    }
    return new Bytes(array, at, end);
  }

  public boolean startsWith(Bytes prefix) {
    return sharedLength(prefix) == prefix.length();
  }

  /** How many first bytes the two have in common. It is meant for short ones. */
  @Internal
  public int sharedLength(Bytes other) {
    int most = Math.min(length(), other.length());
    int count = 0;
    while (count < most && array[start + count] == other.array[other.start + count]) {
      count++;
    }
    return count;
  }

  public boolean contains(Bytes part) {
    return ByteSearch.contains(this, part);
  }

  /** As {@link #compareTo}, but 0 if either starts with the other. */
  public int compareStart(Bytes other) {
    int shared = Math.min(length(), other.length());
    return Arrays.compare(
        array, start, start + shared, other.array, other.start, other.start + shared);
  }

  /** The same content in an array of its own, which outlives a reader's buffer. */
  public Bytes copy() {
    return of(Arrays.copyOfRange(array, start, end));
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compare(array, start, end, other.array, other.start, other.end);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(copy().array);
  }
}
