package dev.beamcdc.vector;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.types.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnboxedDecimalsTest {
  private static final DataType WIDE = DataType.decimal(30, 2);
  private static final BigDecimal HUGE = new BigDecimal("123456789012345678901234.56");
  private static final List<BigDecimal> VALUES =
      Arrays.asList(new BigDecimal("-1.50"), null, HUGE, new BigDecimal("0.07"));
  private static final Selection ALL = Selection.all(VALUES.size());

  @Test
  void everyCopyAndViewHasTheSameValues() {
    List<UnaryOperator<Vector>> copies =
        List.of(
            vector -> vector,
            vector -> vector.withType(DataType.UNCONSTRAINED_DECIMAL),
            vector -> vector.copyOf(ALL, Scratch.NONE),
            vector -> vector.only(ALL),
            vector -> vector.gather(new int[] {3, 2, 1, 0}, 4).gather(new int[] {3, 2, 1, 0}, 4),
            vector -> {
              Vector copy = Vector.allocate(WIDE, VALUES.size());
              IntStream.range(0, VALUES.size()).forEach(row -> copy.copy(row, vector, row));
              return copy;
            });
    for (UnaryOperator<Vector> copying : copies) {
      Vector copy = copying.apply(unboxed());
      assertEquals(VALUES, IntStream.range(0, VALUES.size()).mapToObj(copy::get).toList());
      assertEquals(VALUES.get(3), copy.objects()[3]);
      assertEquals(HUGE, copy.objects()[2]);
    }
    assertEquals(VALUES.get(0), unboxed().firstRowAsConstant().getObject(3));
  }

  private static Vector unboxed() {
    Vector vector = Vector.allocate(WIDE, VALUES.size());
    vector.setDigits(new long[] {-150, 9, 9, 7});
    vector.setNull(1);
    vector.setObject(2, HUGE);
    return vector;
  }
}
