package dev.beamcdc.io.format.plain;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.format.Declaration;
import dev.beamcdc.io.sql.DeclaredColumn;
import dev.beamcdc.io.sql.DeclaredTable;
import java.util.ArrayList;
import java.util.List;

/**
 * What is known of an event's table apart from its rows.
 *
 * @param declaration what the stream says; its key overrides that of {@code declared}
 * @param declared what {@code schemas} says
 * @param eventTypes the types that the event names, which override those of {@code declared}
 */
public record PlainTable(
    TableId id,
    EventProducer producer,
    Declaration declaration,
    DeclaredTable declared,
    DeclaredTable eventTypes) {

  public PlainTable withEventTypes(DeclaredTable types) {
    return new PlainTable(id, producer, declaration, declared, types);
  }

  /** Decoders look a table up for every event, and its id alone nearly always tells it apart. */
  @Override
  public int hashCode() {
    return id.hashCode();
  }

  /** What the stream says, with the key and the unsigned columns that only SQL names. */
  public Declaration merged() {
    List<String> unsigned = new ArrayList<>(declaration.unsignedBigints());
    for (DeclaredColumn column : declared.columns()) {
      DeclaredType type = DeclaredType.of(column.type(), declared.isMysql(), producer);
      if (type != null && type.isUnsignedBigint()) {
        unsigned.add(column.name());
      }
    }
    return new Declaration(declared.primaryKey(), unsigned).withKey(declaration.primaryKey());
  }
}
