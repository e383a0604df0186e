/**
 * How a rule runs on plain Beam Rows: they are buffered, evaluated as a batch, and put back in
 * their windows. Users come here through {@link dev.beamcdc.beam.SelectRows}.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.beam.row;

import org.jspecify.annotations.NullMarked;
