/**
 * The machinery of the date and time functions: patterns, zones and the calendar. Each operation
 * has a kernel on stored longs, and a plain one on java.time values that tests compare it with.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.time;

import org.jspecify.annotations.NullMarked;
