/**
 * The built-in functions and operators, one class for each section of the reference. A new function
 * is one annotated method here and its rows in the test tables.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.builtin;

import org.jspecify.annotations.NullMarked;
