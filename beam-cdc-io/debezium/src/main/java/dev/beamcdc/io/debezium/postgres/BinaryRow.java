package dev.beamcdc.io.debezium.postgres;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.io.debezium.database.RowCells;
import dev.beamcdc.io.debezium.database.RowDecoder;
import dev.beamcdc.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Selects a table's captured columns, and decodes one row after another of a binary COPY. */
final class BinaryRow implements RowDecoder {
  /** A signature and flags come before the length of the header's extension. */
  private static final int EXTENSION_AT = 15;

  private static final int NULL = -1;

  private final PostgresTable table;
  private final int[] key;
  private final BinaryForm[] forms;
  private final int[] starts;
  private final int[] lengths;
  private byte[] message = {};

  BinaryRow(PostgresTable table) {
    this.table = table;
    this.key = table.schema().primaryKeyIndexes();
    this.forms = table.captured().stream().map(BinaryForm::of).toArray(BinaryForm[]::new);
    this.starts = new int[forms.length];
    this.lengths = new int[forms.length];
    for (int column : key) {
      forms[column] = forms[column].inKey();
    }
  }

  String selectAll() {
    List<PostgresColumn> columns = table.captured();
    return IntStream.range(0, forms.length)
            .mapToObj(i -> forms[i].select(columns.get(i)))
            .collect(joining(", ", "SELECT ", " FROM "))
        + table.ownRows();
  }

  /**
   * Moves to the row of a message, and returns its size. A result's first message starts with a
   * header, and its last has no row, for which this returns 0.
   */
  int parse(byte[] next) {
    // No table has as many columns as the signature's first bytes would count.
    int first =
        next[0] == 'P' ? EXTENSION_AT + Integer.BYTES + BinaryForm.int4(next, EXTENSION_AT) : 0;
    if (BinaryForm.int2(next, first) < 0) {
      return 0;
    }
    message = next;
    int at = first + Short.BYTES;
    for (int i = 0; i < forms.length; i++) {
      lengths[i] = BinaryForm.int4(next, at);
      starts[i] = at + Integer.BYTES;
      at = starts[i] + Math.max(lengths[i], 0);
    }
    return at - first;
  }

  @Override
  public void decode(RowCells cells) {
    int row = cells.row();
    for (int i = 0; i < forms.length; i++) {
      Vector vector = cells.after(i);
      if (lengths[i] == NULL) {
        vector.setNull(row);
      } else if (!forms[i].read(message, starts[i], starts[i] + lengths[i], vector, row)) {
        cells.reject(i);
      }
    }
  }

  /** The last row's key, in the server's text. */
  List<String> key() {
    return Arrays.stream(key)
        .mapToObj(i -> forms[i].keyText(message, starts[i], starts[i] + lengths[i]))
        .toList();
  }
}
