package dev.beamcdc.change.merge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SingleRowTest {
  @Test
  void itRemembersADeleteExactlyIfItHasAWriterToForget() {
    var random = new Random(1);
    for (int trial = 0; trial < 5_000; trial++) {
      var state = new SingleRow<String>(new TableId(List.of("items")));
      int writers = 1 + random.nextInt(3);
      int firstWriter = random.nextInt(2);
      for (int left = random.nextInt(6); left > 0; left--) {
        state.add(firstWriter + random.nextInt(writers), version(random));
      }
      int before = state.versions().size();
      boolean remembers = state.remembersDelete();
      state.forgetDeletes();
      assertEquals(state.versions().size() < before, remembers, "trial " + trial);
    }
  }

  private static RowVersion<String> version(Random random) {
    Position position = Position.log(random.nextInt(8), 0, 0, Origin.NONE);
    Set<String> absent = random.nextBoolean() ? Set.of() : Set.of("body");
    return random.nextInt(3) == 0
        ? RowVersion.removal(position)
        : new RowVersion<>(new ChangeOrder(position, false), absent, random.nextInt(2), null);
  }
}
