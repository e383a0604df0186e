package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.change.NativeType;
import dev.beamcdc.types.Field;

/**
 * A table's column in the catalog.
 *
 * @param number its {@code attnum}, which a rename keeps and no later column takes
 * @param collation as SQL; empty for the default one
 * @param version the transaction that last changed its entry
 * @param expression the OID of its default or generation expression, or 0
 * @param captured false if the column lists leave it out
 */
record PostgresColumn(
    int number,
    String name,
    PostgresType type,
    int modifier,
    boolean nullable,
    String collation,
    long version,
    long expression,
    Generation generation,
    boolean captured) {

  enum Generation {
    NONE,
    STORED,
    VIRTUAL
  }

  boolean isGenerated() {
    return generation != Generation.NONE;
  }

  String quoted() {
    return PostgresConnection.quote(name);
  }

  /** The column for a comparison. Operators do not take a domain over an enum. */
  String operand() {
    return type.isDomain() ? quoted() + "::" + type.baseName() : quoted();
  }

  /**
   * A literal as a value of this column. It skips a domain's checks, which are the owner's code.
   */
  String cast(String literal) {
    return literal + "::" + type.baseName() + (collation.isEmpty() ? "" : " COLLATE " + collation);
  }

  Field field(int moneyScale) {
    return new Field(name, ColumnTypes.of(type.base(), modifier, moneyScale), nullable);
  }

  NativeType nativeType() {
    return type.nativeType(modifier);
  }
}
