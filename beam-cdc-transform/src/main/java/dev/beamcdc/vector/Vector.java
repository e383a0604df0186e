package dev.beamcdc.vector;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch: a {@link State} for each row, and values in the array of its type's {@link
 * Storage}. A new vector's rows are all in the state VALUE.
 *
 * <p>The code that creates a vector fills it. After that it is not modified, so batches and threads
 * can share it. The vectors that a function's kernel sees are valid only until it returns.
 */
public final class Vector {
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final @Nullable Object[] NO_OBJECTS = {};

  private final DataType type;
  private final Storage storage;

  /** 0 for a constant, which keeps one entry for all rows; else all ones. */
  private final int mask;

  private final byte[] states;
  private final long[] longs;
  private final double[] doubles;
  private final @Nullable Object[] objects;
  private RowError @Nullable [] errors;
  private @Nullable UnboxedDecimals unboxed;

  private Vector(DataType type, int capacity, int mask, Scratch scratch) {
    this.type = type;
    this.storage = Storage.of(type);
    this.mask = mask;
    this.states = new byte[capacity];
    this.longs = storage == Storage.LONGS ? scratch.longs(capacity) : NO_LONGS;
    this.doubles = storage == Storage.DOUBLES ? scratch.doubles(capacity) : NO_DOUBLES;
    this.objects = storage == Storage.OBJECTS ? new Object[capacity] : NO_OBJECTS;
  }

  private Vector(DataType type, Vector source, int mask) {
    this.type = type;
    this.storage = source.storage;
    this.mask = mask;
    this.states = source.states;
    this.longs = source.longs;
    this.doubles = source.doubles;
    this.objects = source.objects;
    this.errors = source.errors;
    this.unboxed = type.kind() == Kind.DECIMAL ? source.unboxed : null;
  }

  public static Vector allocate(DataType type, int capacity) {
    return allocate(type, capacity, Scratch.NONE);
  }

  @Internal
  public static Vector allocate(DataType type, int capacity, Scratch scratch) {
    return new Vector(type, capacity, -1, scratch);
  }

  public static Vector of(DataType type, List<? extends @Nullable Object> values) {
    Vector vector = allocate(type, values.size());
    for (int row = 0; row < values.size(); row++) {
      vector.set(row, values.get(row));
    }
    return vector;
  }

  /** The same value, or NULL, in any number of rows. */
  public static Vector constant(DataType type, @Nullable Object value) {
    Vector vector = new Vector(type, 1, 0, Scratch.NONE);
    vector.set(0, value);
    return vector;
  }

  /** No value in any number of rows. */
  public static Vector absent(DataType type) {
    Vector vector = new Vector(type, 1, 0, Scratch.NONE);
    vector.setAbsent(0);
    return vector;
  }

  /** This vector's first row, in any number of rows. */
  public Vector firstRowAsConstant() {
    return new Vector(type, this, 0);
  }

  /** A view of the same arrays with another type, which must store values in the same way. */
  public Vector withType(DataType other) {
    checkArgument(Storage.of(other) == storage, "%s is not stored as %s is", other, type);
    return new Vector(other, this, mask);
  }

  public DataType type() {
    return type;
  }

  public Storage storage() {
    return storage;
  }

  /** Whether the arrays hold one entry that stands for every row. */
  public boolean isConstant() {
    return mask == 0;
  }

  public byte state(int row) {
    return states[row & mask];
  }

  public boolean hasValue(int row) {
    return state(row) == State.VALUE;
  }

  public boolean isNull(int row) {
    return state(row) == State.NULL;
  }

  public boolean isAbsent(int row) {
    return state(row) == State.ABSENT;
  }

  public boolean isFailed(int row) {
    return state(row) == State.FAILED;
  }

  /** The OR of the first {@code size} rows' states. If it is VALUE, no row needs checking. */
  public byte worstState(int size) {
    return isConstant() ? states[0] : States.worst(states, size);
  }

  /** False only if no row has failed. */
  public boolean mayHaveErrors() {
    return errors != null;
  }

  /** Why a failed row failed. */
  public RowError error(int row) {
    return requireNonNull(errors)[row & mask];
  }

  public long getLong(int row) {
    return longs[row & mask];
  }

  public double getDouble(int row) {
    return doubles[row & mask];
  }

  /** The value of a row that has one, in a vector of objects. */
  public Object getObject(int row) {
    return requireNonNull(object(row & mask));
  }

  private @Nullable Object object(int index) {
    Object value = objects[index];
    return value == null && unboxed != null ? unboxed.get(index) : value;
  }

  /** The row's value as its {@link Kind#javaClass()}, or null if it has none. */
  public @Nullable Object get(int row) {
    if (!hasValue(row)) {
      return null;
    }
    return switch (storage) {
      case LONGS -> Storage.box(type, getLong(row));
      case DOUBLES ->
          type.kind() == Kind.FLOAT ? (Object) (float) getDouble(row) : (Object) getDouble(row);
      case OBJECTS -> object(row & mask);
    };
  }

  /** Stores a Java value of this vector's type, or NULL. */
  public void set(int row, @Nullable Object value) {
    if (value == null) {
      setNull(row);
      return;
    }
    switch (storage) {
      case LONGS -> setLong(row, Storage.unbox(type, value));
      case DOUBLES -> setDouble(row, ((Number) value).doubleValue());
      case OBJECTS -> setObject(row, value);
    }
  }

  public void setLong(int row, long value) {
    longs[row] = value;
    states[row] = State.VALUE;
  }

  public void setDouble(int row, double value) {
    doubles[row] = value;
    states[row] = State.VALUE;
  }

  public void setObject(int row, Object value) {
    objects[row] = value;
    states[row] = State.VALUE;
  }

  /**
   * Gives a new vector of a wide DECIMAL the unscaled values of all its rows, and keeps the array.
   * An object that is set for a row takes their place.
   */
  @Internal
  public void setDigits(long[] digits) {
    unboxed = new UnboxedDecimals(digits, type.scale());
  }

  public void setNull(int row) {
    states[row] = State.NULL;
  }

  public void setAbsent(int row) {
    states[row] = State.ABSENT;
  }

  public void fail(int row, RowError error) {
    if (errors == null) {
      errors = new RowError[states.length];
    }
    errors[row] = error;
    states[row] = State.FAILED;
  }

  /** Makes every row NULL. */
  public void fillWithNulls() {
    Arrays.fill(states, State.NULL);
  }

  /** Gives a row the state, and any error, of the same row of another vector. */
  public void copyState(Vector source, int row) {
    if (source.isFailed(row)) {
      fail(row, source.error(row));
    } else {
      states[row] = source.state(row);
    }
  }

  /** Copies one row of a vector of the same storage. */
  public void copy(int row, Vector source, int sourceRow) {
    int from = sourceRow & source.mask;
    switch (storage) {
      case LONGS -> longs[row] = source.longs[from];
      case DOUBLES -> doubles[row] = source.doubles[from];
      case OBJECTS -> objects[row] = source.object(from);
    }
    states[row] = source.states[from];
    if (states[row] == State.FAILED) {
      fail(row, source.error(from));
    }
  }

  /** A full vector that may be changed, and is valid at these rows. */
  @Internal
  public Vector copyOf(Selection rows, Scratch scratch) {
    int size = rows.batchSize();
    Vector copy = allocate(type, size, scratch);
    if (isConstant() || !rows.isDense()) {
      copy.copyRows(this, rows);
      return copy;
    }
    System.arraycopy(states, 0, copy.states, 0, size);
    switch (storage) {
      case LONGS -> System.arraycopy(longs, 0, copy.longs, 0, size);
      case DOUBLES -> System.arraycopy(doubles, 0, copy.doubles, 0, size);
      case OBJECTS -> System.arraycopy(objects(), 0, copy.objects, 0, size);
    }
    copy.errors = errors == null ? null : Arrays.copyOf(errors, size);
    return copy;
  }

  /** A copy of these rows. All other rows are absent, and their values are not copied. */
  public Vector only(Selection rows) {
    Vector copy = allocate(type, rows.batchSize());
    Arrays.fill(copy.states, State.ABSENT);
    copy.copyRows(this, rows);
    return copy;
  }

  /** The first {@code count} of these rows, packed together. A row may be named twice. */
  public Vector gather(int[] rows, int count) {
    if (isConstant()) {
      return this;
    }
    Vector packed = allocate(type, count);
    if (storage == Storage.LONGS) {
      for (int i = 0; i < count; i++) {
        packed.longs[i] = longs[rows[i]];
      }
    } else if (storage == Storage.DOUBLES) {
      for (int i = 0; i < count; i++) {
        packed.doubles[i] = doubles[rows[i]];
      }
    } else {
      for (int i = 0; i < count; i++) {
        packed.objects[i] = objects[rows[i]];
      }
      packed.unboxed = unboxed == null ? null : unboxed.gather(rows, count);
    }
    for (int i = 0; i < count; i++) {
      packed.states[i] = states[rows[i]];
    }
    if (errors != null) {
      packed.errors = new RowError[count];
      for (int i = 0; i < count; i++) {
        packed.errors[i] = errors[rows[i]];
      }
    }
    return packed;
  }

  /** Copies these rows of a vector of the same storage, each to its own place. */
  public void copyRows(Vector source, Selection selection) {
    int[] rows = selection.rows();
    int count = selection.count();
    int from = source.mask;
    if (storage == Storage.LONGS) {
      for (int i = 0; i < count; i++) {
        states[rows[i]] = source.states[rows[i] & from];
        longs[rows[i]] = source.longs[rows[i] & from];
      }
    } else if (storage == Storage.DOUBLES) {
      for (int i = 0; i < count; i++) {
        states[rows[i]] = source.states[rows[i] & from];
        doubles[rows[i]] = source.doubles[rows[i] & from];
      }
    } else {
      for (int i = 0; i < count; i++) {
        states[rows[i]] = source.states[rows[i] & from];
        objects[rows[i]] = source.object(rows[i] & from);
      }
    }
    copyErrors(source, selection);
  }

  /**
   * ORs the source's states into this vector's. It does so for all rows, selected or not, because
   * that is faster.
   *
   * @param includingNull false to leave a row as it is where the source is NULL
   */
  public void inheritStates(Vector source, Selection rows, boolean includingNull) {
    int size = rows.batchSize();
    if (source.isConstant()) {
      byte state = includingNull || !source.isNull(0) ? source.state(0) : State.VALUE;
      for (int row = 0; state != State.VALUE && row < size; row++) {
        states[row] |= state;
      }
    } else if (source.states != states) {
      States.orInto(states, source.states, size, includingNull);
    }
    copyErrors(source, rows);
  }

  private void copyErrors(Vector source, Selection rows) {
    if (source.mayHaveErrors()) {
      Selection failed = rows.whereState(source, State.FAILED);
      for (int i = 0; i < failed.count(); i++) {
        fail(failed.row(i), source.error(failed.row(i)));
      }
    }
  }

  /** The raw states, for bulk loops. A constant has one. */
  public byte[] states() {
    return states;
  }

  /** The raw values, for bulk loops. Entries for rows without a value are undefined. */
  public long[] longs() {
    return longs;
  }

  public double[] doubles() {
    return doubles;
  }

  public @Nullable Object[] objects() {
    if (unboxed != null) {
      unboxed.boxInto(objects);
    }
    return objects;
  }
}
