package dev.beamcdc.eval;

import dev.beamcdc.function.Term;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueSize;
import dev.beamcdc.vector.RowError;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Vector;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A lambda over the elements of each row's array or map. The elements of all the rows are laid end
 * to end, and the body runs on them as on the rows of a batch, a piece at a time.
 */
final class ForEachNode implements Node {
  private static final int PIECE = 1024;

  private final String function;
  private final DataType type;
  private final List<Field> parameters;
  private final Node collection;
  private final List<Node> captured;
  private final Node body;
  private final int sharedCount;

  ForEachNode(String function, Term term, List<Node> arguments, Node body, int sharedCount) {
    this.function = function;
    this.type = term.type();
    this.parameters = term.arguments().get(0).type().fields();
    this.collection = arguments.get(0);
    this.captured = arguments.subList(1, arguments.size());
    this.body = body;
    this.sharedCount = sharedCount;
  }

  @Override
  public Vector evaluate(Evaluation batch, Selection rows) {
    Vector collections = collection.evaluate(batch, rows);
    Vector result = Vector.allocate(type, rows.batchSize());
    result.inheritStates(collections, rows, true);
    new Run(batch, collections, result, rows.whereState(result, State.VALUE)).run();
    return result;
  }

  @Override
  public boolean ownsResult() {
    return true;
  }

  private static Collection<?> elements(Object collection) {
    return collection instanceof Map<?, ?> map ? map.entrySet() : (List<?>) collection;
  }

  /** The work on one batch. */
  private final class Run {
    private final Evaluation batch;
    private final Vector collections;
    private final Vector result;
    private final Selection rows;
    private final @Nullable Vector[] capturedValues = new Vector[captured.size()];
    private final long[] sizes;

    /** The piece that is being filled: each element, and the row that it belongs to. */
    private final List<@Nullable Object> piece = new ArrayList<>();

    private final int[] owners;

    Run(Evaluation batch, Vector collections, Vector result, Selection rows) {
      this.batch = batch;
      this.collections = collections;
      this.result = result;
      this.rows = rows;
      this.sizes = new long[rows.batchSize()];
      long total = 0;
      for (int i = 0; i < rows.count(); i++) {
        total += elements(collections.getObject(rows.row(i))).size();
      }
      this.owners = new int[(int) Math.min(total, PIECE)];
    }

    void run() {
      for (int i = 0; i < rows.count(); i++) {
        int row = rows.row(i);
        Collection<?> elements = elements(collections.getObject(row));
        // Counted before the body runs, so that the limit also bounds the work of nested lambdas.
        if (!grow(row, (long) elements.size() * ValueSize.OF_ELEMENT)) {
          continue;
        }
        result.setObject(row, new ArrayList<@Nullable Object>(elements.size()));
        for (Iterator<?> next = elements.iterator(); next.hasNext() && !result.isFailed(row); ) {
          owners[piece.size()] = row;
          piece.add(next.next());
          if (piece.size() == PIECE) {
            evaluatePiece();
          }
        }
      }
      if (!piece.isEmpty()) {
        evaluatePiece();
      }
    }

    private void evaluatePiece() {
      Selection all = Selection.all(piece.size());
      int inputCount = parameters.size() + captured.size();
      Vector values =
          body.evaluate(
              batch.nested(all, (index, unused) -> input(index), inputCount, sharedCount), all);
      for (int i = 0; i < piece.size(); i++) {
        store(owners[i], values, i);
      }
      piece.clear();
    }

    private Vector input(int index) {
      if (index >= parameters.size()) {
        return capturedValue(index - parameters.size()).gather(owners, piece.size());
      }
      Vector values = Vector.allocate(parameters.get(index).type(), piece.size());
      for (int i = 0; i < piece.size(); i++) {
        Object element = piece.get(i);
        if (parameters.size() == 2 && element instanceof Map.Entry<?, ?> entry) {
          element = index == 0 ? entry.getKey() : entry.getValue();
        }
        try {
          values.set(i, element);
        } catch (ValueException | ArithmeticException | DateTimeException e) {
          values.fail(i, new RowError(function, "an element is out of range for " + values.type()));
        }
      }
      return values;
    }

    /** Computed when the body first reads it, for the rows that have elements. */
    private Vector capturedValue(int index) {
      Vector values = capturedValues[index];
      if (values == null) {
        Selection needed = rows.where(row -> !elements(collections.getObject(row)).isEmpty());
        values = captured.get(index).evaluate(batch, needed);
        capturedValues[index] = values;
      }
      return values;
    }

    /** A row takes the error of its first element that fails. An error outranks an absent value. */
    @SuppressWarnings("unchecked")
    private void store(int row, Vector values, int element) {
      if (result.isFailed(row)) {
        return;
      }
      if (values.isFailed(element)) {
        result.fail(row, values.error(element));
      } else if (values.isAbsent(element)) {
        result.setAbsent(row);
      } else if (result.hasValue(row)) {
        Object value = values.get(element);
        if (grow(row, ValueSize.of(value))) {
          ((List<@Nullable Object>) result.getObject(row)).add(value);
        }
      }
    }

    /** Counts more of a row's result against the limits, and fails the row if it is past one. */
    private boolean grow(int row, long size) {
      try {
        sizes[row] = Limits.checkValueSize(sizes[row] + size);
        batch.context().spend(size);
        return true;
      } catch (ValueException e) {
        result.fail(row, new RowError(function, e.getMessage()));
        return false;
      }
    }
  }
}
