package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.UUID;
import org.postgresql.core.Oid;

/**
 * How a column travels in a binary COPY. Each form gives the value that {@link TextValues} makes of
 * the log's text.
 */
enum BinaryForm {
  BOOLEAN,
  INT2,
  INT4,
  INT8,
  FLOAT4,
  FLOAT8,
  NUMERIC,
  DATE,
  TIME,
  TIMESTAMP,
  BYTES,
  STRING,
  JSONB,
  UUID_BYTES,
  /** The server is asked for the value's text, which any type has. */
  AS_TEXT;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private static final long EPOCH_MICROS = PgOutput.EPOCH_MILLIS * 1000;
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.BIG_ENDIAN);
  }

  static BinaryForm of(PostgresColumn column) {
    PostgresType type = column.type();
    return switch ((int) type.base()) {
      case Oid.BOOL -> BOOLEAN;
      case Oid.INT2 -> INT2;
      case Oid.INT4 -> INT4;
      case Oid.INT8 -> INT8;
      case Oid.FLOAT4 -> FLOAT4;
      case Oid.FLOAT8 -> FLOAT8;
      case Oid.NUMERIC -> NUMERIC;
      case Oid.DATE -> DATE;
      case Oid.TIME -> TIME;
      case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> TIMESTAMP;
      case Oid.BYTEA -> BYTES;
      case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.JSON -> STRING;
      case Oid.JSONB -> JSONB;
      case Oid.UUID -> UUID_BYTES;
      default -> type.labels().isEmpty() || type.isArray() ? AS_TEXT : STRING;
    };
  }

  /** A range of keys is bounded by their text, so a key's form must give that too. */
  BinaryForm inKey() {
    return switch (this) {
      case INT2, INT4, INT8, STRING, UUID_BYTES -> this;
      default -> AS_TEXT;
    };
  }

  String keyText(byte[] data, int from, int to) {
    return switch (this) {
      case INT2 -> Integer.toString(int2(data, from));
      case INT4 -> Integer.toString(int4(data, from));
      case INT8 -> Long.toString(int8(data, from));
      case UUID_BYTES -> uuid(data, from);
      default -> new String(data, from, to - from, UTF_8);
    };
  }

  /**
   * Unlike a cast, {@code concat} always calls the type's output function, as the log does. IS NULL
   * would also hold for a composite whose fields are NULL.
   */
  String select(PostgresColumn column) {
    return this == AS_TEXT
        ? "CASE WHEN num_nulls(%1$s) = 0 THEN concat(%1$s) END".formatted(column.quoted())
        : column.quoted();
  }

  /** Sets a cell, or returns false if its type cannot hold the value. */
  boolean read(byte[] data, int from, int to, Vector cells, int row) {
    switch (this) {
      case BOOLEAN -> cells.setLong(row, data[from]);
      case INT2 -> cells.setLong(row, int2(data, from));
      case INT4 -> cells.setLong(row, int4(data, from));
      case INT8 -> cells.setLong(row, int8(data, from));
      case FLOAT4 -> cells.setDouble(row, oneNaN(Float.intBitsToFloat(int4(data, from))));
      case FLOAT8 -> cells.setDouble(row, oneNaN(Double.longBitsToDouble(int8(data, from))));
      case DATE -> cells.setLong(row, epochDay(int4(data, from)));
      case TIME -> cells.setLong(row, int8(data, from) * 1000);
      case BYTES -> cells.setObject(row, Arrays.copyOfRange(data, from, to));
      case STRING -> cells.setObject(row, new String(data, from, to - from, UTF_8));
      // A version comes before the text.
      case JSONB -> cells.setObject(row, new String(data, from + 1, to - from - 1, UTF_8));
      case UUID_BYTES -> cells.setObject(row, uuid(data, from));
      case TIMESTAMP -> {
        return timestamp(int8(data, from), cells, row);
      }
      case NUMERIC -> {
        return BinaryNumeric.read(data, from, cells, row);
      }
      case AS_TEXT -> {
        return TextValues.read(data, from, to, cells, row);
      }
    }
    return true;
  }

  /** The text of a NaN has neither its sign nor its payload. */
  private static double oneNaN(double value) {
    return Double.isNaN(value) ? Double.NaN : value;
  }

  private static long epochDay(int days) {
    return switch (days) {
      case Integer.MIN_VALUE -> LocalDate.MIN.toEpochDay();
      case Integer.MAX_VALUE -> LocalDate.MAX.toEpochDay();
      default -> EPOCH_DAY + days;
    };
  }

  /** No long holds the server's last years. */
  private static boolean timestamp(long micros, Vector cells, int row) {
    boolean infinite = micros == Long.MIN_VALUE || micros == Long.MAX_VALUE;
    if (!infinite && micros > Long.MAX_VALUE - EPOCH_MICROS) {
      return false;
    }
    cells.setLong(row, infinite ? micros : EPOCH_MICROS + micros);
    return true;
  }

  private static String uuid(byte[] data, int from) {
    return new UUID(int8(data, from), int8(data, from + Long.BYTES)).toString();
  }

  static int int2(byte[] data, int at) {
    return (short) SHORTS.get(data, at);
  }

  static int int4(byte[] data, int at) {
    return (int) INTS.get(data, at);
  }

  private static long int8(byte[] data, int at) {
    return (long) LONGS.get(data, at);
  }
}
