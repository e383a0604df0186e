/**
 * Regular expressions with the meaning that java.util.regex gives them, under a limit of steps.
 * Simple patterns run in a faster matcher, and SQL's patterns are translated to regexes.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.regex;

import org.jspecify.annotations.NullMarked;
