/**
 * How a function is declared, typed and run over vectors. A function is an annotated static method;
 * the adapters here own the loops, NULLs and errors.
 *
 * <p>A user's function needs {@code SqlFunction}, its annotations, and what {@code Binding} takes
 * and gives; {@code Environment} holds a rule's settings. The other public classes are internal,
 * and may change in any release.
 */
@NullMarked
package dev.beamcdc.function;

import org.jspecify.annotations.NullMarked;
