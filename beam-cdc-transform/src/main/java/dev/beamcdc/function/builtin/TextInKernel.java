package dev.beamcdc.function.builtin;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.Invocation;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.vector.Selection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether a text is one of some constants. A first loop without branches finds the rows whose hash
 * code may be a member's. Nearly all of those are members, so the CPU predicts the second loop too.
 */
final class TextInKernel implements Kernel {
  private static final int LEAST_SLOTS = 256;

  private final Set<Object> members;

  /** 1 for the low bits of each member's hash code. */
  private final byte[] slots;

  TextInKernel(Set<Object> members) {
    this.members = members;
    this.slots = new byte[Math.max(LEAST_SLOTS, Integer.highestOneBit(members.size()) * 16)];
    members.forEach(member -> slots[member.hashCode() & (slots.length - 1)] = 1);
  }

  @Override
  public void apply(Invocation call) {
    @Nullable Object[] texts = call.argument(0).objects();
    int mask = call.argument(0).isConstant() ? 0 : -1;
    Selection selection = call.rows();
    int[] rows = selection.rows();
    long[] found = call.result().longs();
    for (int i = 0; i < selection.count(); i++) {
      found[rows[i]] = slots[text(texts, rows[i] & mask).hashCode() & (slots.length - 1)];
    }
    Selection likely = selection.whereValue(call.result(), true);
    rows = likely.rows();
    for (int i = 0; i < likely.count(); i++) {
      if (!members.contains(text(texts, rows[i] & mask))) {
        found[rows[i]] = 0;
      }
    }
  }

  private static String text(@Nullable Object[] texts, int index) {
    return (String) requireNonNull(texts[index]);
  }
}
