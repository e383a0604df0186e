/**
 * CDC types and values as Beam's field types and Rows, and back. Beam's standard logical types are
 * used wherever they can hold every value, so that other transforms and sinks understand the Rows.
 *
 * <p>Users meet {@code BeamTypes}, {@code RowConverter} and the two logical types. The other public
 * classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.beam.schema;

import org.jspecify.annotations.NullMarked;
