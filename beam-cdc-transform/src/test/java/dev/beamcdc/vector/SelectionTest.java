package dev.beamcdc.vector;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.types.DataType;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SelectionTest {
  private static final List<Byte> STATES =
      List.of(State.VALUE, State.NULL, State.ABSENT, State.FAILED);

  private final Random random = new Random(3);

  @Test
  void findsAndCombinesRowsAsAPlainLoopDoes() {
    for (int size : List.of(0, 1, 7, 8, 63, 64, 65, 130, 1024, 5000)) {
      Vector vector = randomBooleans(size + random.nextInt(70));
      Set<Integer> some = randomRows(size);
      Set<Integer> others = randomRows(size);
      Selection selection = Selection.all(size).where(some::contains);
      Selection other = Selection.all(size).where(others::contains);
      for (byte state : STATES) {
        check(
            selection.whereState(vector, state),
            row -> some.contains(row) && vector.state(row) == state);
      }
      check(
          selection.whereValue(vector, true),
          row -> some.contains(row) && Objects.equals(vector.get(row), true));
      check(
          selection.whereValue(vector, false),
          row -> some.contains(row) && Objects.equals(vector.get(row), false));
      check(
          selection.whereUndecided(vector),
          row -> some.contains(row) && vector.state(row) >= State.ABSENT);
      check(selection.minus(other), row -> some.contains(row) && !others.contains(row));
      check(selection.union(other), row -> some.contains(row) || others.contains(row));
      check(Selection.all(size), row -> true);
      check(selection, selection::contains);
      assertEquals(
          some.stream().sorted().toList(),
          List.of(selection.pick(IntStream.range(0, size).boxed().toArray(Integer[]::new))));
    }
  }

  private static void check(Selection actual, IntPredicate expected) {
    assertEquals(
        IntStream.range(0, actual.batchSize()).filter(expected).boxed().toList(),
        IntStream.range(0, actual.count()).mapToObj(actual::row).toList());
  }

  private Set<Integer> randomRows(int size) {
    return IntStream.range(0, size)
        .filter(row -> random.nextBoolean())
        .boxed()
        .collect(Collectors.toSet());
  }

  private Vector randomBooleans(int size) {
    Vector vector = Vector.allocate(DataType.BOOLEAN, size);
    for (int row = 0; row < size; row++) {
      vector.set(row, random.nextBoolean());
      vector.states()[row] = STATES.get(random.nextInt(8) % 5 % 4);
    }
    return vector;
  }
}
