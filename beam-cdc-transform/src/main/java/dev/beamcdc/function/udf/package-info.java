/**
 * Users' functions: Flink CDC's UDFs, Flink SQL's scalar functions, and classes declared as the
 * built-in functions are. Here they are checked, matched to calls, opened and closed.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.udf;

import org.jspecify.annotations.NullMarked;
