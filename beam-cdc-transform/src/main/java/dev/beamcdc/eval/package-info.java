/**
 * Evaluates a plan over column vectors. Selections decide which rows each part runs on, and an
 * error belongs to its row.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.eval;

import org.jspecify.annotations.NullMarked;
