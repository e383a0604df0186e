/**
 * The CDC type system, and each type's values as Java objects, text and JSON. Nothing here knows
 * about rules, batches or Beam.
 *
 * <p>Users meet {@code DataType}, {@code Field}, {@code Kind}, {@code Variant} and {@code
 * ValueException}. The other public classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.types;

import org.jspecify.annotations.NullMarked;
