/**
 * Column vectors and the selections that name their rows. A row of a vector holds a value, or is
 * NULL, absent or failed.
 *
 * <p>Connectors and users' kernels work with {@code Vector} and {@code Selection}. The other public
 * classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.vector;

import org.jspecify.annotations.NullMarked;
