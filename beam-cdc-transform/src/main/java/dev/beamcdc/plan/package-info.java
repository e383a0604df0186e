/**
 * Binds a rule's syntax to a schema: names, types, wildcards and aliases. The result is a plan of
 * terms, with constants folded and repeated subexpressions shared.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.plan;

import org.jspecify.annotations.NullMarked;
