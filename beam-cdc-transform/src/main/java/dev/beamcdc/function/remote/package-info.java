/**
 * Runs slow or costly work, such as a model's request or a download, for a vector of rows. Equal
 * inputs share one call, and calls run side by side up to a limit.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.remote;

import org.jspecify.annotations.NullMarked;
