package dev.beamcdc.function;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.types.Temporals;
import java.util.Arrays;

/** The present instant, which is the same for all rows of a batch. */
@Internal
public final class ClockKernel implements Kernel {
  ClockKernel() {}

  @Override
  public void apply(Invocation call) {
    Arrays.fill(call.result().longs(), Temporals.microsOfInstant(call.context().now()));
  }
}
