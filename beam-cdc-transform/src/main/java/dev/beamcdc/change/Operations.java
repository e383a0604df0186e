package dev.beamcdc.change;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.vector.Selection;
import java.util.Arrays;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Each row's {@link Operation} and {@link BeforeImage}, in one byte. */
@Internal
public final class Operations {
  private static final Operation[] OPERATIONS = Operation.values();
  private static final BeforeImage[] IMAGES = BeforeImage.values();
  private static final Marker[] MARKERS = Marker.values();

  /** A marker takes the place of the operation, with a number that none of those has. */
  private static final int FIRST_MARKER = 12;

  private static final int IMAGE_SHIFT = 4;
  private static final int OPERATION_MASK = (1 << IMAGE_SHIFT) - 1;

  /** Every code is below this, so a set of codes is one long. */
  public static final int CODES = Long.SIZE;

  private static final long WITH_BEFORE = codes((operation, image) -> image != BeforeImage.NONE);
  private static final long WITH_AFTER = codes((operation, image) -> operation.hasAfter());
  private static final long DOUBTFUL = codes((operation, image) -> image.isDoubtful());
  private static final long BLIND_UPDATE = 1L << code(Operation.UPDATE, BeforeImage.NONE);

  private static final long MARKED = ((1L << MARKERS.length) - 1) << FIRST_MARKER;

  private final byte[] codes;
  private final int size;

  // Worked out once, so that rules pay nothing per row for a batch of inserts.
  private final Selection withBefore;
  private final Selection withAfter;
  private final boolean hasDoubtfulImage;
  private final boolean hasBlindUpdate;
  private final boolean hasMarker;

  public Operations(byte[] codes, int size) {
    this.codes = codes;
    this.size = size;
    long seen = 0;
    for (int row = 0; row < size; row++) {
      seen |= 1L << codes[row];
    }
    withBefore = rowsWith(WITH_BEFORE, seen);
    withAfter = rowsWith(WITH_AFTER, seen);
    hasDoubtfulImage = (seen & DOUBTFUL) != 0;
    hasBlindUpdate = (seen & BLIND_UPDATE) != 0;
    hasMarker = (seen & MARKED) != 0;
  }

  /** The rows whose code is in a set, given the set of all rows' codes. */
  private Selection rowsWith(long wanted, long seen) {
    if ((seen & wanted) == 0 || (seen & ~wanted) == 0) {
      return (seen & wanted) == 0 ? Selection.none(size) : Selection.all(size);
    }
    int[] rows = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      rows[count] = row;
      count += (int) (wanted >>> codes[row]) & 1;
    }
    return Selection.of(rows, count, size);
  }

  @SuppressWarnings("EnumOrdinal") // Both enums say that their order is stored.
  public static byte code(Operation operation, BeforeImage image) {
    return (byte) (operation.ordinal() | image.ordinal() << IMAGE_SHIFT);
  }

  @SuppressWarnings("EnumOrdinal") // The enum says that its order is stored.
  public static byte code(Marker marker) {
    return (byte) (FIRST_MARKER + marker.ordinal());
  }

  private static long codes(BiPredicate<Operation, BeforeImage> test) {
    long set = 0;
    for (Operation operation : OPERATIONS) {
      for (BeforeImage image : IMAGES) {
        set |= test.test(operation, image) ? 1L << code(operation, image) : 0;
      }
    }
    return set;
  }

  public byte code(int row) {
    return codes[row];
  }

  int size() {
    return size;
  }

  public byte[] toArray() {
    return Arrays.copyOf(codes, size);
  }

  /** Whether some update has no before image. */
  public boolean hasBlindUpdate() {
    return hasBlindUpdate;
  }

  boolean hasMarker() {
    return hasMarker;
  }

  public boolean hasDoubtfulImage() {
    return hasDoubtfulImage;
  }

  Operation operation(int row) {
    int number = codes[row] & OPERATION_MASK;
    return number < FIRST_MARKER ? OPERATIONS[number] : MARKERS[number - FIRST_MARKER].operation();
  }

  @Nullable Marker marker(int row) {
    int number = codes[row] & OPERATION_MASK;
    return number < FIRST_MARKER ? null : MARKERS[number - FIRST_MARKER];
  }

  BeforeImage beforeImage(int row) {
    return IMAGES[codes[row] >> IMAGE_SHIFT];
  }

  public Selection withBefore() {
    return withBefore;
  }

  public Selection withAfter() {
    return withAfter;
  }

  Operations gather(int[] rows) {
    byte[] chosen = new byte[rows.length];
    for (int i = 0; i < rows.length; i++) {
      chosen[i] = codes[rows[i]];
    }
    return new Operations(chosen, rows.length);
  }
}
