package dev.beamcdc.eval;

import dev.beamcdc.function.Operation;
import dev.beamcdc.function.Term;
import dev.beamcdc.types.DataType;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/** A function: every argument is evaluated, then its kernel runs. */
final class ApplyNode implements Node {
  private final Operation.Apply apply;
  private final DataType type;
  private final Node[] arguments;

  /** The argument whose vector the result is written over, or -1. */
  private final int overwritten;

  ApplyNode(Operation.Apply apply, Term term, List<Node> arguments) {
    this.apply = apply;
    this.type = term.type();
    this.arguments = arguments.toArray(Node[]::new);
    this.overwritten =
        IntStream.range(0, arguments.size())
            .filter(i -> arguments.get(i).givesScratch() && apply.canOverwrite(i))
            .filter(i -> Storage.of(term.arguments().get(i).type()) == Storage.of(type))
            .findFirst()
            .orElse(-1);
  }

  @Override
  public Vector evaluate(Evaluation batch, Selection rows) {
    Vector[] values = new Vector[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].evaluate(batch, rows);
    }
    boolean inPlace = overwritten >= 0 && !values[overwritten].mayHaveErrors();
    Vector result =
        inPlace
            ? values[overwritten].withType(type)
            : Vector.allocate(type, rows.batchSize(), batch.scratch());
    apply.invoke(values, result, rows, batch.context());
    return result;
  }

  @Override
  public boolean givesScratch() {
    return true;
  }
}
