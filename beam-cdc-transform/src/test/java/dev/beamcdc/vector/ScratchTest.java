package dev.beamcdc.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.beamcdc.types.DataType;
import org.junit.jupiter.api.Test;

class ScratchTest {
  @Test
  void lendsAnArrayAgainOnlyOnceItIsBackAndEmpty() {
    Scratch scratch = new Scratch(2);
    Vector longs = Vector.allocate(DataType.BIGINT, 2, scratch);
    Vector doubles = Vector.allocate(DataType.DOUBLE, 2, scratch);
    longs.setLong(1, 7);
    doubles.setDouble(1, 7);

    assertNotSame(longs.longs(), Vector.allocate(DataType.BIGINT, 2, scratch).longs());
    assertNotSame(doubles.doubles(), Vector.allocate(DataType.DOUBLE, 2, scratch).doubles());
    scratch.takeBack();
    assertSame(longs.longs(), Vector.allocate(DataType.BIGINT, 2, scratch).longs());
    assertSame(doubles.doubles(), Vector.allocate(DataType.DOUBLE, 2, scratch).doubles());
    assertArrayEquals(new long[2], longs.longs());
    assertArrayEquals(new double[2], doubles.doubles());
  }
}
